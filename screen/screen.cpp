#include "screen/screen.h"

#include <fmt/format.h>

#include "base/runtime/host.h"
#include "base/text/identity.h"
#include "screen/checks.h"
#include "screen/conclude.h"
#include "screen/open_screen.h"
#include "screen/stage_queue.h"
#include "search/spelling.h"

namespace drop7 {
namespace {

// What rank 0 tells the others: the plan, and the players that they must have.
std::string order_for(const Run& run) {
  return to_json(Node::table({{"plan", run.plan.text}, {"conduct", to_node(run.opening.conduct)}}));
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
    if (const auto change = what_changed(plan_node(plan), plan_node(players->plan_as_in(plan))))
      throw UserError("its experiment or models differ from rank 0's: " + *change);
    players->require_conduct(from_node<Conduct>(wanted.at("conduct")), settings.threads);
    return players->player();
  };
  cluster.follow(prepare, settings.threads);
}

// Has every other rank check its players.
void call_roll(const Run& run, const Players& players, const Cluster& cluster) {
  struct NoGames final : GameQueue {
    std::optional<Job> take() override { return std::nullopt; }
    void finish(std::size_t /*arm*/, const GameRecord& /*game*/) override {}
  } none;
  cluster.lead(order_for(run), none, players.player(), 1);
}

GameTable play_stages(const Run& run, const Players& players, const Cluster& cluster,
                      const ScreenSettings& settings) {
  const Shard shard = settings.shard.value_or(Shard{});
  Journal journal(settings.folder() / kJournalFile, run.opening.plan_sha256, shard);
  GameTable table(run.plan);
  for (const ArmGame& entry : journal.earlier()) table.put(entry.arm, entry.game);
  if (!journal.earlier().empty())
    note(fmt::format("Resuming with {} played", counted(journal.earlier().size(), "game")));

  for (std::size_t stage = 0; stage < run.plan.stages().size(); ++stage) {
    StageQueue queue(table, stage, shard, journal);
    if (!queue.progress().finished())
      cluster.lead(order_for(run), queue, players.player(), settings.threads);
    journal.sync();
    if (!queue.progress().finished())
      throw Interrupted("interrupted; the same command goes on from the finished games");
    if (!queue.progress().passed()) break;
  }
  try {
    players.require_conduct(run.opening.conduct, settings.threads);
    call_roll(run, players, cluster);
  } catch (const UserError& error) {
    journal.drop_new_games();
    throw UserError(fmt::format(
        "{}; the games since the last start are dropped, as either player may have made them",
        error.what()));
  }
  return table;
}

// The experiment, with the players that its names stood for if the screen is under way.
Experiment experiment_of(const ScreenSettings& settings) {
  Experiment experiment = read_experiment(settings.experiment);
  const bool is_runs_copy = fs::weakly_canonical(settings.experiment).filename() == kExperimentFile;
  for (ArmSpec& arm : experiment.arms) {
    arm.policy.folder = settings.programs_folder.value_or(arm.policy.folder);
    if (is_runs_copy && !settings.dry_run)
      require_named(arm.policy, settings.allowed_commands, settings.experiment, "--allow-command");
  }
  if (experiment.seeds) require_playable(*experiment.seeds, settings.allow_protected_seeds);
  if (settings.shard && experiment.design.sequential_effect) {
    throw UserError(
        "a sequential screen cannot be sharded, as no shard knows when to stop: use mpirun");
  }
  if (const std::optional<fs::path> folder = opened_folder(settings))
    return as_planned(std::move(experiment), read_opened_screen(*folder).plan);
  if (!experiment.idle_key.empty()) throw UserError(experiment.idle_key);
  return experiment;
}

}  // namespace

Node ScreenResult::node() const {
  return is_finished ? result_node(run, result)
                     : Node::table({{"finished", false}, {"text", text}});
}

ScreenResult run_screen(const ScreenSettings& settings, const Cluster& cluster) {
  if (!cluster.is_leader()) {
    follow(settings, cluster);
    return {};
  }
  if (settings.dry_run) return {dry_run(experiment_of(settings), settings, cluster.size())};
  const Players players(experiment_of(settings), settings.allow_protected_seeds);
  if (holds_finished_screen(settings.folder())) {
    require_same_screen(settings.folder(), players, settings.threads);
    return recall(settings.folder(), settings.ledger, settings.threads);
  }
  if (settings.opens_only) return {open_shards(players, settings)};
  if (!settings.shard) require_memory(players.experiment());
  const RunFolder folder = screen_folder(settings.folder());
  Run run = open_screen(players, settings,
                        [&](const Run& unopened) { call_roll(unopened, players, cluster); });
  if (settings.shard) {
    play_stages(run, players, cluster, settings);
    return {fmt::format("Shard {} is finished. When all are: drop7 merge {}\n",
                        to_text(*settings.shard), shell_word(settings.out.string()))};
  }
  run.arms = counted_games(play_stages(run, players, cluster, settings)).arms;
  return conclude(std::move(run), {}, settings.out, settings.ledger, settings.threads);
}

}  // namespace drop7
