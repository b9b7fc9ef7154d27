#include "screen/earlier_runs.h"

#include <fmt/format.h>

#include "base/runtime/host.h"
#include "play/journal.h"
#include "screen/records/run_files.h"
#include "search/spelling.h"

namespace drop7 {
namespace {

// A program ran in the current folder, unless its command named its `weights` or a file that only
// the experiment's folder has, and no file that only the current one has.
bool ran_beside_experiment(const PolicySpec& spec) {
  bool there = false;
  std::error_code ignored;
  for (const fs::path word : split(spec.policy.substr(kOutsidePrefix.size()), " \t'\"=;&|<>()")) {
    if (word.is_absolute()) continue;
    const bool is_there = fs::is_regular_file(spec.folder / word, ignored);
    const bool is_here = fs::is_regular_file(word, ignored);
    if (is_here && !is_there) return false;
    there |= is_there && (!is_here || fs::equivalent(spec.folder / word, spec.weights, ignored));
  }
  return there;
}

}  // namespace

void state_early_defaults(ArmSpec& arm, const ArmPlan& planned) {
  if (!arm.beta && planned.beta_rule == BetaRule::kFixed) arm.beta = planned.beta;
  if (is_outside_policy(arm.policy.policy) && !ran_beside_experiment(arm.policy))
    arm.policy.folder.clear();
}

void record_missing_behaviour(Run& run, const Players& players, const fs::path& folder,
                              int threads) {
  Conduct& conduct = run.opening.conduct;
  if (!conduct.arms.empty()) return;
  conduct = players.conduct(threads);
  if (!fs::exists(folder / kJournalFile)) return;
  std::vector<bool> checked(run.plan.arms.size());
  for (const auto& [arm, was] : read_journal(folder / kJournalFile).entries) {
    if (checked.at(arm) || was.forfeited() || conduct.of_arm(arm).empty()) continue;
    checked[arm] = true;
    const std::optional<GameRecord> now =
        play_game(*players.policies()[arm], was.seed, players.settings());
    if (stop_requested())
      throw Interrupted("interrupted while the players were checked; the same command goes on");
    if (now && is_same_game(*now, was) && now->luck == was.luck) continue;
    throw UserError(
        fmt::format("the arm {} is not the player that began this run: its behaviour on the seed "
                    "{} has changed",
                    in_quotes(run.plan.arms[arm].name), seed_text(was.seed)));
  }
}

}  // namespace drop7
