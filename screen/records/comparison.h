// A contrast between arms whose games have been played.
#pragma once

#include "screen/records/artifact.h"
#include "stats/paired.h"
#include "stats/summary.h"

namespace drop7 {

// Each side is one arm, or one arm less another: then the contrast is a difference of differences.
struct ContrastPlan {
  std::string name;
  std::vector<std::string> candidate;
  std::vector<std::string> reference;
  bool shares_betas = true;  // see stats/paired.h

  // The candidate's and then the reference's. One arm may stand there twice.
  std::vector<std::string> arms() const;
};

// Like "deep - shallow" or "(a - b) - (c - d)". Throws UserError unless the sides are alike.
std::string contrast_name(const std::vector<std::string>& candidate,
                          const std::vector<std::string>& reference);

// Whether two games on one seed are the same, move for move. Where a file has no hash of a game's
// columns, it is enough that every total is the same.
bool is_same_game(const GameRecord& a, const GameRecord& b);

// Of the games of a contrast's arms on one seed, with the betas that they hold.
SeedOutcomes outcomes_of(const std::vector<const GameRecord*>& games, Scores scores);

// These three read only as many of the first games as the shortest arm has, and throw UserError if
// an arm is unknown, has other seeds than the rest, or has no luck to adjust its scores by.
std::vector<SeedOutcomes> outcomes_of(const std::vector<ArmGames>& arms, const ContrastPlan& plan,
                                      Scores scores);
PairedScores paired_scores(const std::vector<ArmGames>& arms, const ContrastPlan& plan,
                           Scores scores);
NamedContrast compare_arms(const std::vector<ArmGames>& arms, const ContrastPlan& plan,
                           Scores scores, const BootstrapSettings& bootstrap = {},
                           std::size_t family = 1);

}  // namespace drop7
