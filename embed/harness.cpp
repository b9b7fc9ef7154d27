#include "embed/harness.h"

#include "checks/check.h"
#include "play/block.h"
#include "play/ledger/ledger.h"
#include "study/run.h"

namespace drop7 {

std::vector<GameRecord> Harness::play(const Policy& policy, const SeedRange& seeds, int move_cap,
                                      const Leaf* judge) const {
  const HostScope scope(settings_.host);
  require_playable_block(make_seed_range(seeds.start, seeds.count),
                         settings_.allow_protected_seeds);
  record_read(settings_.ledger, seeds, "play", policy.info().name);
  const GameSettings game{.move_cap = move_cap,
                          .judge = judge,
                          .allow_protected_seeds = settings_.allow_protected_seeds,
                          .keep_moves = true};
  return play_whole_block(policy, seeds, {game, settings_.threads, "Playing"});
}

Contrast Harness::compare(const fs::path& games, const std::string& candidate,
                          const std::string& reference, bool adjusted) const {
  const HostScope scope(settings_.host);
  return compare_arms(read_artifact(games), {"", {candidate}, {reference}},
                      adjusted ? Scores::kAdjusted : Scores::kRaw)
      .contrast;
}

ScreenOutcome Harness::screen(const fs::path& experiment, const fs::path& folder) const {
  const HostScope scope(settings_.host);
  try {
    const ScreenResult done = run_screen({{settings_.threads},
                                          experiment,
                                          folder,
                                          settings_.ledger,
                                          {},
                                          settings_.allow_protected_seeds});
    ScreenOutcome outcome{done.run.opening.fresh(), {}, done.text};
    for (const ContrastResult& result : done.result.contrasts) {
      const NamedContrast& deciding = result.of(done.run.plan.design.decide_by);
      outcome.contrasts.push_back(
          {deciding.name, deciding.contrast, deciding.gate, result.obstacle});
    }
    return outcome;
  } catch (const Paused& pause) {
    throw Interrupted(pause.what());
  } catch (const CheckFailure& failure) {
    throw UserError(failure.what());
  }
}

}  // namespace drop7
