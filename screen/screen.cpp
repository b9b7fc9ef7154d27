#include "screen/screen.h"

#include <fmt/format.h>

#include "base/files/file.h"
#include "base/runtime/host.h"
#include "base/runtime/progress.h"
#include "base/text/identity.h"
#include "screen/checks.h"
#include "screen/open_screen.h"
#include "screen/records/register.h"
#include "screen/report.h"
#include "screen/stage_queue.h"
#include "search/spelling.h"

namespace drop7 {
namespace {

// What rank 0 tells the others: the plan, and the players that they must have.
std::string order_for(const Run& run) {
  return to_json(
      Node::table({{"plan", run.plan.text}, {"conduct", to_node(run.opening.fingerprints)}}));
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
    players->require_fingerprints(from_node<Fingerprints>(wanted.at("conduct")), job.threads);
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
    players.require_fingerprints(run.opening.fingerprints, job.threads);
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
              "Play only shard I of N, for `drop7 merge` to join. all/N prepares every shard and "
              "plays none",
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

namespace {

// Records the run's block as read and done with, and adds why it is not fresh under this ledger.
void admit(Register& runs, Run& run, std::vector<std::string> owners, const fs::path& folder) {
  owners.insert(owners.begin(), run.opening.lease);
  const std::vector<std::string> reasons =
      runs.claims().admit(owners, run.plan.seeds, fs::canonical(folder).string());
  runs.claims().close(owners, run.plan.seeds);
  run.opening.add_reasons(reasons.empty() ? runs.rivals(run.plan.seeds) : reasons);
}

std::string games_json(const Run& run) {
  const Plan& plan = run.plan;
  Node config = Node::table({{"planSha256", run.opening.plan_sha256},
                             {"seeds", to_text(plan.seeds)},
                             {"moveCap", plan.design.move_cap}});
  if (plan.judge) config.add("judgeSha256", plan.judge->model_sha256);
  return artifact_json(std::move(config), plan.seeds.start, run.arms);
}

}  // namespace

ScreenResult conclude(Run run, const std::vector<std::string>& shard_leases, const fs::path& folder,
                      const fs::path& ledger, int threads) {
  Result result = analyse(run, threads);
  RunFiles files{run.plan.text, {}, games_json(run)};
  write_file(folder / kGamesFile, files.games);
  Register runs(ledger);
  run.opening.add_reasons(runs.doubts());
  runs.ledger().database().transaction([&] {
    const std::optional<Opening> entered = runs.find(files.plan, files.games);
    entered ? run.opening.add_reasons(entered->read_before)
            : admit(runs, run, shard_leases, folder);
    run.opening.attempts = entered ? entered->attempts : runs.attempts_like(run);
    find_obstacles(run, result);
    files.opening = to_json(to_node(run.opening));
    files.result = to_json(result_node(run, result));
    if (!entered) runs.enter(files, run.opening, folder);
  });
  write_file(folder / kOpeningFile, files.opening);
  write_file(folder / kReportFile, page_file(screen_report(run, result, folder)));
  write_file(folder / kResultFile, files.result);  // last, since it marks the run as finished
  return {screen_text(run, result), true, std::move(run), std::move(result)};
}

ScreenResult recall(const fs::path& folder, const fs::path& ledger, int threads) {
  const RunFiles files = read_run_files(folder);
  Run run = parse_run(files);
  Result result = recompute(run, files, threads);
  const bool was_fresh = run.opening.fresh();
  Register runs(ledger);
  runs.ledger().database().transaction([&] {
    if (runs.find(files.plan, files.games)) return;
    admit(runs, run, {}, folder);
    if (run.opening.fresh() == was_fresh) return runs.enter(files, run.opening, folder);
    note(
        "The stored result calls its seeds fresh, and this ledger does not, so the run is left out "
        "of its register");
  });
  find_obstacles(run, result);
  return {screen_text(run, result), true, std::move(run), std::move(result)};
}

}  // namespace drop7
