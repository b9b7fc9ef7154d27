// A contrast between arms whose games have been played.
#pragma once

#include <set>

#include "screen/records/artifact.h"
#include "stats/paired.h"
#include "stats/summary.h"

namespace drop7 {

// Only a primary contrast is corrected for, and only it can adopt.
enum class Role { kPrimary, kDescriptive };
inline std::vector<std::string> names_of(Role /*role*/) { return {"primary", "descriptive"}; }

// Like "wide #2", for the replicate 1. A contrast may name "wide", for all such arms.
std::string replicate_name(const std::string& name, std::size_t replicate);

// Each side is one arm, or one arm less another: then the contrast is a difference of differences.
struct ContrastPlan {
  std::string name;
  std::vector<std::string> candidate;
  std::vector<std::string> reference;
  bool shares_betas = true;  // see stats/paired.h
  Metric metric = Metric::kScore;
  Role role = Role::kPrimary;
  std::size_t replicates = 1;
  std::set<std::string> replicated{};  // the names that stand for so many arms each

  // The contrast among the arms of one replicate.
  ContrastPlan replicate(std::size_t number) const;
  // Of each replicate, the candidate's and then the reference's. One arm may stand there twice.
  std::vector<std::string> arms() const;
};

// Like "deep - shallow" or "(a - b) - (c - d)". Throws UserError unless the sides are alike.
std::string contrast_name(const std::vector<std::string>& candidate,
                          const std::vector<std::string>& reference);

// Whether two games on one seed are the same, move for move. Where a file has no hash of a game's
// columns, it is enough that every total is the same.
bool is_same_game(const GameRecord& a, const GameRecord& b);

// Of the games of a contrast's arms on one seed, with the betas that they hold.
SeedOutcomes outcomes_of(const std::vector<const GameRecord*>& games, Scores scores,
                         Metric metric = Metric::kScore);

// These three read only as many of the first games as the shortest arm has, and throw UserError if
// an arm is unknown, has other seeds than the rest, or has no luck to adjust its scores by.
std::vector<SeedOutcomes> outcomes_of(const std::vector<ArmGames>& arms, const ContrastPlan& plan,
                                      Scores scores);
// With replicates, each seed has their mean.
PairedScores paired_scores(const std::vector<ArmGames>& arms, const ContrastPlan& plan,
                           Scores scores);
// With replicates, the bounds are widened to count the noise of training.
NamedContrast compare_arms(const std::vector<ArmGames>& arms, const ContrastPlan& plan,
                           Scores scores, const BootstrapSettings& bootstrap = {},
                           std::size_t family = 1);

}  // namespace drop7
