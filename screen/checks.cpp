#include "screen/checks.h"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>

#include "base/files/file.h"
#include "base/runtime/host.h"
#include "base/runtime/machine.h"
#include "base/runtime/parallel.h"
#include "base/runtime/progress.h"
#include "checks/leaf_checks.h"
#include "checks/suite.h"
#include "play/block.h"
#include "play/game.h"
#include "play/ledger/ledger.h"
#include "screen/open_screen.h"
#include "search/registry.h"
#include "search/spelling.h"

namespace drop7 {
namespace {

std::uint64_t record_bytes(const Experiment& experiment) {
  // Measured where it is greatest: as a finished run is read back.
  constexpr std::uint64_t kBytesPerGame = 1000;
  return experiment.games * experiment.arms.size() * kBytesPerGame;
}

}  // namespace

void require_playable_screen(const Experiment& experiment, const ScreenJob& job) {
  if (experiment.seeds) require_playable(*experiment.seeds, job.allow_protected_seeds);
  if (job.shard && experiment.design.sequential_effect) {
    throw UserError(
        "a sequential screen cannot be sharded, as no shard knows when to stop: use mpirun");
  }
}

void require_usable_folder(const fs::path& folder) {
  fs::path nearest = fs::absolute(folder);
  while (!fs::exists(nearest)) nearest = nearest.parent_path();
  if (!fs::is_directory(nearest)) throw UserError(nearest.string() + " is not a folder");
  if (::access(nearest.c_str(), W_OK) != 0) throw_file_error("write in", nearest);
  require_no_stray_results(folder);
}

Pace pace_of(const Policy& policy, GameSettings settings, int threads, double seconds,
             bool is_stand_in) {
  constexpr int kLongGame = 200;
  const Stopwatch stopwatch;
  std::atomic<double> moves = 0;
  settings.on_move = [&](const PlayedMove& /*move*/) { moves += 1; };
  settings.should_stop = [&] { return moves > 0 && stopwatch.seconds() > seconds; };
  const std::vector<GameRecord> games =
      play_block(policy, {kSpentSeeds.start, 256}, {settings, threads});
  if (stop_requested()) throw Interrupted("interrupted in the dry run");
  require_no_forfeits(policy.info().name, games);
  const double length = games.size() >= 2 && !is_stand_in ? totals_of(games).moves_per_game
                                                          : std::min(kLongGame, settings.move_cap);
  return {games.size(), stopwatch.seconds() / moves * length};
}

std::vector<std::string> pass_arm_checks(const Players& players, int threads) {
  constexpr std::size_t kJudgePositions = 64;
  const std::vector<ArmSpec>& arms = players.experiment().arms;
  std::vector<std::vector<CheckResult>> results(arms.size() + 1);
  parallel_for(threads, results.size(), [&](std::uint64_t i) {
    if (i < arms.size()) {
      // The protocol is all that an outside program can see.
      if (!is_outside_policy(arms[i].policy.policy)) results[i] = run_quick_checks(arms[i].policy);
    } else if (players.judge().leaf) {
      for (const Check& check : leaf_checks(players.judge(), kJudgePositions))
        results[i].push_back(run_check(check));
    }
  });

  std::vector<std::string> passed;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const std::string subject = i < arms.size() ? "arm " + in_quotes(arms[i].name) : "the judge";
    for (const CheckResult& check : results[i]) {
      if (!check.passed)
        throw CheckFailure(fmt::format("{} fails the check '{}', so the block stays unread: {}",
                                       subject, check.name, check.detail));
      passed.push_back(fmt::format("{}: {}", subject, check.name));
    }
  }
  return passed;
}

void require_memory(const Experiment& experiment) {
  const std::uint64_t free = memory_limit() - std::min(memory_limit(), resident_memory());
  if (record_bytes(experiment) <= free) return;
  throw UserError(
      fmt::format("{} games need about {} of memory, and {} is free: play fewer, or allow more",
                  with_commas(experiment.games * experiment.arms.size()),
                  byte_count_text(record_bytes(experiment)), byte_count_text(free)));
}

std::string dry_run(const Experiment& experiment, const ScreenJob& job, int ranks) {
  const fs::path folder = job.folder();
  require_usable_folder(folder);
  std::string text;
  Experiment allowed = experiment;
  std::erase_if(allowed.arms, [&](const ArmSpec& arm) {
    if (may_run(arm.policy, job.allowed_commands)) return false;
    text += fmt::format(
        "{} is not checked, and is left out of the time. To run its program: --allow-command {}\n",
        in_quotes(arm.name), shell_word(arm.policy.policy));
    return true;
  });
  const Players players(allowed, job.allow_protected_seeds);
  if (fs::exists(folder / kOpeningFile)) {
    const bool is_whole = allowed.arms.size() == experiment.arms.size();
    if (is_whole) require_same_screen(folder, players, job.threads);
    text += fmt::format("{} holds {} screen already, and the times below count its games too.\n",
                        folder.string(), is_whole ? "this" : "a");
  } else if (experiment.seeds) {
    for (const std::string& reason : readers_outside_ledger(players, *experiment.seeds, false))
      text += "Not fresh: " + reason + '\n';
  }
  if (!job.shard) require_memory(experiment);
  const std::size_t checks = pass_arm_checks(players, job.threads).size();

  const int here = std::min(job.threads, default_threads());
  Table table;
  double core_seconds = 0;
  for (const ArmSpec& arm : allowed.arms) {
    const double games = static_cast<double>(arm.games.value_or(experiment.games)) /
                         job.shard.value_or(Shard{}).count;
    const Pace pace = pace_of(*players.policies()[table.size()], players.settings(), here);
    core_seconds += games * pace.seconds_per_game * here;
    table.push_back({{"", "arm", arm.name},
                     {"", "games", games},
                     {"", "core time", games * pace.seconds_per_game * here, duration_text},
                     {"", "games timed", pace.games}});
  }
  return fmt::format(
      "{}{}The files load, and {} checks pass. Expect {} {} with --threads {}, and {} of memory. "
      "No seed of the block was read.\n",
      text, table_text(table), checks,
      experiment.design.sequential_effect ? "at most about" : "about",
      duration_text(core_seconds / job.threads / ranks), job.threads,
      byte_count_text(resident_memory() + record_bytes(experiment)));
}

std::vector<std::string> readers_outside_ledger(const Players& players, const SeedRange& seeds,
                                                bool reserved) {
  // These chose the searches' settings, the trainer's, and the built-in networks among their
  // rivals.
  const std::vector<SeedRange> tuned_best = {{0x21000000, 0x01000000}, {0x4b000000, 0x02000000}};
  const Plan plan = players.plan(seeds);
  std::vector<std::string> readers;
  if (touches_published_seeds(seeds))
    readers.emplace_back("the published project used these seeds");
  const auto add = [&](const std::string& subject, const std::vector<SeedRange>& ranges) {
    for (const SeedRange& read : ranges) {
      if (read.overlaps(seeds))
        readers.push_back(subject + " was trained, tuned or selected on " + to_text(read));
    }
  };
  for (const ArmPlan& arm : plan.arms)
    add("the model of " + in_quotes(arm.name), arm.policy.seeds_read);
  add("the judge", players.judge().info.seeds_read);
  add("the experiment", players.experiment().tuned_on);
  add("the search of `best`", tuned_best);
  for (std::size_t i = 0; i < plan.arms.size() && !reserved; ++i) {
    const ArmSpec& arm = players.experiment().arms[i];
    const PolicyInfo& model = plan.arms[i].policy;
    const std::string leaf = policy_kind(arm.policy.policy).leaf;
    if ((leaf != "ntuple" && leaf != "survival") || !model.seeds_read.empty() || arm.seeds_read ||
        model.model_sha256.empty())
      continue;
    readers.push_back(
        fmt::format("{}the {} of {} do not record their seeds; state them as the arm's seeds_read",
                    kNotShown, leaf == "ntuple" ? "tables" : "weights", in_quotes(arm.name)));
  }
  // Its seeds lie below those that are handed out, so most screens need not load it.
  if (readers.empty() && seeds.start < kFirstAllocatedSeed)
    add("the built-in network", load_leaf({"value"}).info.seeds_read);
  return readers;
}

}  // namespace drop7
