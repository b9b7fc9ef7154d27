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

void follow(const ScreenJob& job, const ReadExperiment& read, const Cluster& cluster) {
  std::optional<Players> players;
  const auto prepare = [&](const std::string& order) {
    const Node wanted = parse_json(order);
    const Plan plan = parse_plan(wanted.at("plan").text());
    if (!players) {
      players.emplace(as_planned(read(plan.study), plan), job.allow_protected_seeds);
    }
    require_same_run(kFirstRank, plan_node(plan), plan_node(players->plan_as_in(plan)));
    players->require_conduct(from_node<Conduct>(wanted.at("conduct")), job.threads);
    return players->player();
  };
  cluster.follow(prepare, job.threads);
}

GameTable play_stages(const Run& run, const Players& players, const Cluster& cluster,
                      const ScreenJob& job) {
  const Shard shard = job.shard.value_or(Shard{});
  Journal journal(job.folder() / kJournalFile, run.opening.plan_sha256, shard);
  GameTable table(run.plan);
  for (const ArmGame& entry : journal.earlier()) table.put(entry.arm, entry.game);
  if (!journal.earlier().empty())
    note(fmt::format("Resuming with {} played", counted(journal.earlier().size(), "game")));

  for (std::size_t stage = 0; stage < run.plan.stages().size(); ++stage) {
    StageQueue queue(table, stage, shard, journal);
    if (!queue.progress().finished())
      cluster.lead(order_for(run), queue, players.player(), job.threads);
    journal.sync();
    if (!queue.progress().finished())
      throw Interrupted("interrupted; the same command goes on from the finished games");
    if (!queue.progress().passed()) break;
  }
  try {
    players.require_conduct(run.opening.conduct, job.threads);
    cluster.call_roll(order_for(run));
  } catch (const UserError& error) {
    journal.drop_new_games();
    throw UserError(fmt::format(
        "{}; the games since the last start are dropped, as either player may have made them",
        error.what()));
  }
  return table;
}

// The experiment, with the players that its names stood for if the screen is under way.
Experiment settled(Experiment experiment, const ScreenJob& job) {
  for (ArmSpec& arm : experiment.arms) {
    arm.policy.folder = job.programs_folder.value_or(arm.policy.folder);
    if (is_runs_copy(job.experiment) && !job.programs_folder && !job.dry_run)
      require_named(arm.policy, job.allowed_commands, job.experiment, "--allow-command");
  }
  require_playable_screen(experiment, job);
  if (const std::optional<fs::path> folder = opened_folder(job))
    return as_planned(std::move(experiment), read_opened_screen(*folder).plan);
  if (!experiment.idle_key.empty()) throw UserError(experiment.idle_key);
  return experiment;
}

}  // namespace

// All that a resume must keep is in the experiment file, and is held to the preregistration.
void ScreenJob::declare(Fields& fields) {
  fields.from_here(AtResume::kUnrecorded);
  fields.option("EXPERIMENT", experiment, "A TOML file of models, arms and contrasts").required();
  fields.option("--out", out, "The run's folder").value_name("DIR").required();
  const auto take_shard = [this](const std::string& typed) {
    opens_only = to_lower(typed).starts_with("all/");
    shard = parse_shard(opens_only ? "1" + typed.substr(3) : typed);
  };
  const auto shard_text = [this]() -> Node {
    if (!shard) return {};
    return opens_only ? fmt::format("all/{}", shard->count) : to_text(*shard);
  };
  fields
      .custom("--shard",
              "Play only this share of the seeds; see drop7 merge. all/N only opens them",
              take_shard, shard_text)
      .value_name("I/N");
  fields.flag("--dry-run", dry_run,
              "Check the files, players and memory, and estimate the time; write nothing");
  fields.option("--shrink", shrink, "Divide every budget by this, to try the file quickly", 1,
                1e12);
  fields
      .option("--allow-command", allowed_commands,
              "An outside program that may start in a dry run, or from a run's screened.toml")
      .value_name("COMMAND");
  add_threads_option(fields, *this);
  add_ledger_option(fields, ledger);
  add_protected_seeds_option(fields, allow_protected_seeds);
}

Node ScreenResult::node() const {
  return is_finished ? result_node(run, result)
                     : Node::table({{"finished", false}, {"text", text}});
}

ScreenResult play_screen(const ScreenJob& job, const ReadExperiment& read,
                         const std::optional<StudyRecord>& study, const Cluster& cluster) {
  if (!cluster.is_leader()) {
    follow(job, read, cluster);
    return {};
  }
  if (job.dry_run) return {dry_run(settled(read(study), job), job, cluster.size())};
  const Players players(settled(read(study), job), job.allow_protected_seeds);
  if (holds_finished_screen(job.folder())) {
    require_same_screen(job.folder(), players, job.threads);
    return recall(job.folder(), job.ledger, job.threads);
  }
  if (job.opens_only) return {open_shards(players, job)};
  if (!job.shard) require_memory(players.experiment());
  RunFolder folder = screen_folder(job.folder());
  folder.keep_command(job.command);
  Run run = open_screen(players, job,
                        [&](const Run& unopened) { cluster.call_roll(order_for(unopened)); });
  if (job.shard) {
    play_stages(run, players, cluster, job);
    return {fmt::format("Shard {} is finished. When all are: drop7 merge {}\n", to_text(*job.shard),
                        shell_word(job.out.string()))};
  }
  run.arms = counted_games(play_stages(run, players, cluster, job)).arms;
  return conclude(std::move(run), {}, job.out, job.ledger, job.threads);
}

}  // namespace drop7
