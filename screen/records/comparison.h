#pragma once

// A contrast between arms whose games have been played.

#include <set>
#include <string>
#include <vector>

#include "screen/records/artifact.h"
#include "stats/statistics.h"
#include "stats/summary.h"

namespace drop7 {

// Each side is one arm, or one arm less another: then the contrast is a difference of differences.
struct ContrastPlan {
  std::string name;
  std::vector<std::string> candidate;
  std::vector<std::string> reference;

  // Those of both sides, each once.
  std::set<std::string> arms() const;
};

// Like "deep - shallow" or "(a - b) - (c - d)". Throws UserError unless the sides are alike.
std::string contrast_name(const std::vector<std::string>& candidate,
                          const std::vector<std::string>& reference);

enum class Scores { kRaw, kAdjusted };
std::string to_text(Scores scores);

// Both read only as many of the first games as the shortest arm has, and throw UserError if an arm
// is unknown, has other seeds than the rest, or has no luck to adjust its scores by.
PairedScores paired_scores(const std::vector<ArmGames>& arms, const ContrastPlan& plan,
                           Scores scores);
NamedContrast compare_arms(const std::vector<ArmGames>& arms, const ContrastPlan& plan,
                           Scores scores, const BootstrapSettings& bootstrap = {},
                           std::size_t family = 1);

}  // namespace drop7
