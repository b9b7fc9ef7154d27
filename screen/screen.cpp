#include "screen/screen.h"

#include <fmt/format.h>

#include "base/files/lock.h"
#include "base/runtime/host.h"
#include "base/text/identity.h"
#include "base/text/text.h"
#include "records/run_files.h"
#include "screen/conclude.h"
#include "screen/stage_queue.h"

namespace drop7 {
namespace {

GameTable play_stages(const OpenedScreen& screen, const Players& players, const Cluster& cluster,
                      const ScreenSettings& settings) {
  const Shard shard = settings.shard.value_or(Shard{});
  Journal journal(settings.folder() / kJournalFile, screen.opening.plan_sha256, shard);
  GameTable table(screen.plan);
  for (const ArmGame& entry : journal.earlier()) table.put(entry.arm, entry.game);
  if (!journal.earlier().empty()) {
    note(fmt::format("Resuming with {} games played", with_commas(journal.earlier().size())));
  }

  for (std::size_t stage = 0; stage < screen.plan.stages().size(); ++stage) {
    StageQueue queue(screen.plan, stage, shard, table, journal);
    if (!queue.progress().finished())
      cluster.lead(plan_json(screen.plan), queue, players.player(), settings.threads);
    journal.sync();
    if (!queue.progress().finished())
      throw Interrupted("interrupted; the same command goes on from the finished games");
    if (!queue.progress().passed()) break;
  }
  return table;
}

void follow(const ScreenSettings& settings, const Cluster& cluster) {
  std::optional<Players> players;
  const auto prepare = [&](const std::string& order) {
    if (!players)
      players.emplace(read_experiment(settings.experiment), settings.allow_protected_seeds);
    const std::string own = plan_json(players->plan(parse_plan(order).seeds));
    if (const auto change = what_changed(parse_json(order), parse_json(own))) {
      throw UserError("its experiment or models differ from rank 0's: " + *change);
    }
    return players->player();
  };
  cluster.follow(prepare, settings.threads);
}

}  // namespace

std::string run_screen(const ScreenSettings& settings, const Cluster& cluster) {
  if (!cluster.is_leader()) {
    follow(settings, cluster);
    return {};
  }
  const Experiment experiment = read_experiment(settings.experiment);
  if (experiment.seeds) require_playable(*experiment.seeds, settings.allow_protected_seeds);
  if (settings.shard && experiment.design.sequential_effect) {
    throw UserError(
        "a sequential screen cannot be sharded, as no shard knows when to stop: use mpirun");
  }
  const Players players(experiment, settings.allow_protected_seeds);
  const OutputLock lock = lock_folder(settings.folder());
  const OpenedScreen screen = open_screen(experiment, players, settings);
  const GameTable table = play_stages(screen, players, cluster, settings);
  if (settings.shard) {
    return fmt::format("Shard {} is finished. When all are: drop7 merge {}\n",
                       to_text(*settings.shard), shell_word(settings.out.string()));
  }
  const Run run{screen.plan, screen.opening,
                table.collect(counted_seeds(finished_stages(screen.plan, table)))};
  return conclude(run, settings.out, settings.ledger, settings.threads);
}

}  // namespace drop7
