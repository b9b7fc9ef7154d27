#include "screen/screen.h"

#include <fmt/format.h>

#include "base/runtime/host.h"
#include "base/text/identity.h"
#include "base/text/text.h"
#include "screen/checks.h"
#include "screen/conclude.h"
#include "screen/open_screen.h"
#include "screen/records/run_files.h"
#include "screen/stage_queue.h"

namespace drop7 {
namespace {

// What rank 0 tells the others: the plan, and the players that they must have.
std::string order_for(const OpenedScreen& screen) {
  return to_json(Node::table(
      {{"plan", plan_json(screen.plan)}, {"conduct", conduct_node(screen.opening.conduct)}}));
}

// Has every other rank check its players.
void call_roll(const OpenedScreen& screen, const Players& players, const Cluster& cluster) {
  struct NoGames final : GameQueue {
    std::optional<Job> take() override { return std::nullopt; }
    void finish(std::size_t /*arm*/, const GameRecord& /*game*/) override {}
  } none;
  cluster.lead(order_for(screen), none, players.player(), 1);
}

GameTable play_stages(const OpenedScreen& screen, const Players& players, const Cluster& cluster,
                      const ScreenSettings& settings) {
  const Shard shard = settings.shard.value_or(Shard{});
  Journal journal(settings.folder() / kJournalFile, screen.opening.plan_sha256, shard);
  GameTable table(screen.plan);
  for (const ArmGame& entry : journal.earlier()) table.put(entry.arm, entry.game);
  if (!journal.earlier().empty()) {
    note(fmt::format("Resuming with {} played", counted(journal.earlier().size(), "game")));
  }

  for (std::size_t stage = 0; stage < screen.plan.stages().size(); ++stage) {
    StageQueue queue(screen.plan, stage, shard, table, journal);
    if (!queue.progress().finished())
      cluster.lead(order_for(screen), queue, players.player(), settings.threads);
    journal.sync();
    if (!queue.progress().finished())
      throw Interrupted("interrupted; the same command goes on from the finished games");
    if (!queue.progress().passed()) break;
  }
  try {
    players.require_conduct(screen.opening.conduct, settings.threads);
    call_roll(screen, players, cluster);
  } catch (const UserError& error) {
    journal.drop_new_games();
    throw UserError(fmt::format(
        "{}; the games since the last start are dropped, as either player may have made them",
        error.what()));
  }
  return table;
}

std::string open_shards(const Experiment& experiment, const Players& players,
                        ScreenSettings settings) {
  std::optional<OpenedScreen> first;
  for (Shard& shard = settings.shard.value(); shard.number <= shard.count; ++shard.number) {
    const bool is_open = fs::exists(settings.folder() / kOpeningFile);
    if (first && is_open) continue;  // it may be playing
    if (is_open) {
      first = read_opened_screen(settings.folder());
      require_same_screen(*first, experiment, players, settings.folder(), settings.threads);
      continue;
    }
    const RunFolder folder = screen_folder(settings.folder());
    first = open_screen(
        experiment, players, settings, [](const OpenedScreen&) {}, first);
  }
  return fmt::format("Opened {} on {}. Each can be played with --ledger :memory:\n",
                     counted(settings.shard->count, "shard"), to_text(first.value().plan.seeds));
}

void follow(const ScreenSettings& settings, const Cluster& cluster) {
  std::optional<Players> players;
  const auto prepare = [&](const std::string& order) {
    const Node wanted = parse_json(order);
    const Plan plan = parse_plan(wanted.at("plan").text());
    if (!players) {
      players.emplace(as_planned(read_experiment(settings.experiment), plan),
                      settings.allow_protected_seeds);
    }
    if (const auto change = what_changed(plan_identity(plan),
                                         plan_identity(players->plan_as_in(plan, plan.seeds)))) {
      throw UserError("its experiment or models differ from rank 0's: " + *change);
    }
    players->require_conduct(read_conduct(wanted.at("conduct")), settings.threads);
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
  Experiment typed = read_experiment(settings.experiment);
  for (ArmSpec& arm : typed.arms)
    arm.policy.folder = settings.programs_folder.value_or(arm.policy.folder);
  const Experiment experiment = as_opened(std::move(typed), settings);
  if (experiment.seeds) require_playable(*experiment.seeds, settings.allow_protected_seeds);
  if (settings.shard && experiment.design.sequential_effect) {
    throw UserError(
        "a sequential screen cannot be sharded, as no shard knows when to stop: use mpirun");
  }
  const Players players(experiment, settings.allow_protected_seeds);
  if (settings.dry_run) return dry_run(experiment, players, settings, cluster.size());
  if (holds_finished_screen(settings.folder())) {
    const RunFiles files = read_run_files(settings.folder());
    Run run = parse_run(files);
    require_same_screen({run.plan, run.opening}, experiment, players, settings.folder(),
                        settings.threads);
    return recall(std::move(run), files, settings.folder(), settings.ledger, settings.threads);
  }
  if (settings.opens_only) return open_shards(experiment, players, settings);
  if (!settings.shard) require_memory(experiment);
  const RunFolder folder = screen_folder(settings.folder());
  const OpenedScreen screen =
      open_screen(experiment, players, settings,
                  [&](const OpenedScreen& unopened) { call_roll(unopened, players, cluster); });
  if (settings.shard) {
    play_stages(screen, players, cluster, settings);
    return fmt::format("Shard {} is finished. When all are: drop7 merge {}\n",
                       to_text(*settings.shard), shell_word(settings.out.string()));
  }
  Run run{screen.plan, screen.opening,
          counted_games(screen.plan, play_stages(screen, players, cluster, settings))};
  return conclude(std::move(run), {screen.opening.lease}, settings.out, settings.ledger,
                  settings.threads);
}

}  // namespace drop7
