#include "screen/records/comparison.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/text.h"
#include "play/block.h"

namespace drop7 {
namespace {

// One may go on where the other ends.
void require_same_seeds(const ArmGames& a, const ArmGames& b) {
  const auto [in_a, in_b] =
      std::mismatch(a.games.begin(), a.games.end(), b.games.begin(), b.games.end(),
                    [](const GameRecord& x, const GameRecord& y) { return x.seed == y.seed; });
  if (in_a == a.games.end() || in_b == b.games.end()) return;
  const bool only_a = in_a->seed < in_b->seed;
  throw UserError(fmt::format(
      "the games are not paired: {} played {} and {} did not", in_quotes((only_a ? a : b).name),
      seed_text((only_a ? in_a : in_b)->seed), in_quotes((only_a ? b : a).name)));
}

}  // namespace

std::set<std::string> ContrastPlan::arms() const {
  std::set<std::string> names(candidate.begin(), candidate.end());
  names.insert(reference.begin(), reference.end());
  return names;
}

std::string contrast_name(const std::vector<std::string>& candidate,
                          const std::vector<std::string>& reference) {
  if (candidate.size() != reference.size() || candidate.empty() || candidate.size() > 2) {
    throw UserError(
        "a contrast takes one candidate and one reference, or two of each for a difference of "
        "differences");
  }
  if (candidate.size() == 1) return candidate[0] + " - " + reference[0];
  return fmt::format("({}) - ({})", join(candidate, " - "), join(reference, " - "));
}

std::string to_text(Scores scores) { return scores == Scores::kRaw ? "raw" : "adjusted"; }

PairedScores paired_scores(const std::vector<ArmGames>& arms, const ContrastPlan& plan,
                           Scores scores) {
  const ArmGames& first = arms[find_arm(arms, plan.candidate.at(0))];
  std::size_t count = first.games.size();
  for (const std::string& name : plan.arms())
    count = std::min(count, arms[find_arm(arms, name)].games.size());
  const auto of_arm = [&](const std::string& name) {
    const ArmGames& arm = arms[find_arm(arms, name)];
    require_same_seeds(first, arm);
    if (scores == Scores::kAdjusted && !arm.beta) {
      throw UserError(
          fmt::format("{} has no adjusted scores: its luck was not judged", in_quotes(name)));
    }
    const auto games = std::span(arm.games).first(count);
    return scores == Scores::kAdjusted ? adjusted_scores_of(games) : scores_of(games);
  };
  const auto of_side = [&](const std::vector<std::string>& side) {
    return side.size() == 1 ? of_arm(side[0]) : differences_of(of_arm(side[0]), of_arm(side[1]));
  };
  return {of_side(plan.candidate), of_side(plan.reference)};
}

NamedContrast compare_arms(const std::vector<ArmGames>& arms, const ContrastPlan& plan,
                           Scores scores, const BootstrapSettings& bootstrap, std::size_t family) {
  const PairedScores raw = paired_scores(arms, plan, Scores::kRaw);
  const Contrast contrast =
      contrast_of(paired_scores(arms, plan, scores).differences(), bootstrap, family);
  return {plan.name, contrast, gate_of(contrast, raw.candidate, raw.reference, forfeits_of(arms))};
}

}  // namespace drop7
