#include "screen/open_screen.h"

#include <fmt/format.h>

#include "base/files/compression.h"
#include "base/files/file.h"
#include "base/files/sha256.h"
#include "base/runtime/host.h"
#include "base/text/identity.h"
#include "play/journal.h"
#include "screen/checks.h"
#include "screen/records/register.h"
#include "screen/records/run_files.h"
#include "search/spelling.h"

namespace drop7 {
namespace {

// sources.json: where a run's experiment and models were.
struct Sources {
  struct Arm {
    std::string name;
    std::string policy;
  };
  std::string experiment;
  std::string current_folder;
  std::optional<std::string> judge{};
  std::vector<Arm> arms{};
};

void describe(Keys& keys, Sources::Arm& arm) {
  keys("name", arm.name);
  keys("policy", arm.policy);
}

void describe(Keys& keys, Sources& sources) {
  keys.format("drop7-sources", 1);
  keys("experiment", sources.experiment);
  keys("current_folder", sources.current_folder);
  keys("judge", sources.judge);
  keys("arms", sources.arms);
}

Sources read_sources(const fs::path& folder) {
  const fs::path file = folder / kSourcesFile;
  return fs::exists(file) ? from_json<Sources>(read_text_file(file), file) : Sources{};
}

void keep_sources(const Experiment& experiment, const fs::path& folder) {
  const auto in_full = [](PolicySpec spec) {
    if (!spec.weights.empty()) spec.weights = fs::weakly_canonical(fs::absolute(spec.weights));
    return policy_text(spec);
  };
  Sources sources{fs::weakly_canonical(fs::absolute(experiment.file)), fs::current_path()};
  if (experiment.judge) sources.judge = in_full(*experiment.judge);
  for (const ArmSpec& arm : experiment.arms)
    sources.arms.push_back({arm.name, in_full(arm.policy)});
  write_unless_different(folder / kExperimentFile, experiment.text);
  write_unless_different(folder / kSourcesFile, to_json(to_node(sources)));
}

Run reopen(const Players& players, const ScreenJob& job) {
  const fs::path folder = job.folder();
  Register runs(job.ledger);
  Run run = require_same_screen(folder, players, job.threads);
  record_missing_fingerprint(run, players, folder, job.threads);
  Opening& opening = run.opening;
  opening.add_reasons(readers_outside_ledger(players, run.plan.seeds, true));
  if (!fs::exists(folder / kJournalFile))
    opening.add_reasons({kNotShown + "its journal is gone, so its games are played a second time"});
  opening.add_reasons(
      runs.claims().admit({opening.lease}, run.plan.seeds, fs::canonical(job.out).string()));
  if (const std::string text = to_json(to_node(opening)); text != read_file(folder / kOpeningFile))
    write_file(folder / kOpeningFile, text);
  keep_sources(players.experiment(), folder);
  return run;
}

// A run that was killed as it opened can have left its plan, and a journal with no game in it.
// Throws UserError for anything else that has the name of one of a screen's files.
void clear_unopened_run(const fs::path& folder, const Players& players) {
  if (const fs::path file = folder / kPlanFile; fs::exists(file)) {
    try {
      const Plan plan = parse_plan(read_file(file));
      require_same_run({}, plan_node(plan), plan_node(players.plan_as_in(plan)));
    } catch (const UserError&) {
      throw_stray_file(file);
    }
    if (fs::exists(folder / kJournalFile) && read_journal(folder / kJournalFile).entries.empty())
      fs::remove(folder / kJournalFile);
  }
  require_no_stray_results(folder);
}

// The screen as it stands once its checks have passed. Another shard of the same run, in the same
// folder, gives it its plan and its lease.
Run checked_screen(const Players& players, const ScreenJob& job) {
  const Experiment& experiment = players.experiment();
  Run run{players.plan(experiment.seeds.value_or(SeedRange{0, experiment.games})), {}};
  if (const std::optional<fs::path> folder = opened_folder(job)) {
    const Run sibling = require_same_screen(*folder, players, job.threads);
    run.plan = sibling.plan;
    run.opening.lease = sibling.opening.lease;
  }
  run.opening.checks = pass_arm_checks(players, job.threads);
  run.opening.fingerprints = players.fingerprints(job.threads);
  return run;
}

Claim claim_for(const Run& run, const Players& players, const ScreenJob& job) {
  const Experiment& experiment = players.experiment();
  const std::string out = fs::canonical(job.out).string();
  const std::string place = job.shard ? fmt::format("{} shards", job.shard->count) : out;
  const std::string& owner = run.opening.lease;
  return {sha256_of(bytes_of(run.plan.text + place)),
          job.shard.value_or(Shard{}).number,
          job.shard.has_value(),
          {"screen", out, owner.empty() ? experiment.seeds : run.plan.seeds, experiment.games,
           players.seeds_read(), owner}};
}

// If a file cannot be written, the ledger stays as it was.
Run open_block(Run run, const Players& players, const ScreenJob& job, Register& runs) {
  if (stop_requested()) throw Interrupted("interrupted before any game; the block is unread");
  const fs::path folder = job.folder();
  clear_unopened_run(folder, players);
  runs.restore_leases();
  runs.ledger().database().transaction([&] {
    const Claim claim = claim_for(run, players, job);
    const Lease lease = runs.claims().reserve(claim);
    Opening& opening = run.opening;
    if (opening.lease.empty()) run.plan = players.plan(lease.seeds);
    write_file(folder / kPlanFile, run.plan.text);
    opening.plan_sha256 = sha256_of(bytes_of(run.plan.text));
    opening.time = utc_time_text();
    opening.lease = lease.owner;
    opening.read_before = readers_outside_ledger(players, lease.seeds, !players.experiment().seeds);
    opening.add_reasons(runs.doubts());
    opening.add_reasons(runs.claims().open(lease, claim, run.plan.text));
    // The journal comes first, so that an opening without one means that it was deleted.
    const Journal journal(folder / kJournalFile, opening.plan_sha256, job.shard.value_or(Shard{}));
    write_file(folder / kOpeningFile, to_json(to_node(opening)));
  });
  keep_sources(players.experiment(), folder);
  return run;
}

}  // namespace

std::optional<fs::path> opened_folder(const ScreenJob& job) {
  if (fs::exists(job.folder() / kOpeningFile)) return job.folder();
  for (Shard other{1, job.shard ? job.shard->count : 0}; other.number <= other.count;
       ++other.number) {
    if (fs::path folder = job.out / folder_name(other); fs::exists(folder / kOpeningFile))
      return folder;
  }
  return std::nullopt;
}

Run require_same_screen(const fs::path& folder, const Players& players, int threads) {
  Run run = read_opened_screen(folder);
  require_same_run(folder.string(), plan_node(run.plan), plan_node(players.plan_as_in(run.plan)));
  reading(folder.string(),
          [&] { players.require_fingerprints(run.opening.fingerprints, threads); });
  return run;
}

Run open_screen(const Players& players, const ScreenJob& job,
                const std::function<void(const Run&)>& before_opening) {
  if (fs::exists(job.folder() / kOpeningFile)) return reopen(players, job);
  // These two would refuse later too, but the checks can take a while.
  clear_unopened_run(job.folder(), players);
  Register runs(job.ledger);
  const Run run = checked_screen(players, job);
  before_opening(run);
  return open_block(run, players, job, runs);
}

std::string open_shards(const Players& players, ScreenJob job) {
  Register runs(job.ledger);
  Run run = checked_screen(players, job);
  for (Shard& shard = job.shard.value(); shard.number <= shard.count; ++shard.number) {
    if (fs::exists(job.folder() / kOpeningFile)) continue;  // it may be playing
    const RunFolder folder = screen_folder(job.folder());
    run = open_block(run, players, job, runs);
  }
  return fmt::format("Opened {} on {}. Each can be played with --ledger :memory:\n",
                     counted(job.shard->count, "shard"), to_text(run.plan.seeds));
}

OtherFiles models_outside(const fs::path& run) {
  constexpr std::size_t kNameDigits = 12;
  OtherFiles models;
  for (const fs::path& place : screens_below(run)) {
    const Sources sources = read_sources(run / place);
    const Plan plan = read_opened_screen(run / place).plan;
    const auto add = [&](const std::string& source, const PolicyInfo& record) {
      const fs::path file = parse_policy(source).weights;
      if (file.empty() || is_outside_policy(record.plays) ||
          (plan.study && std::ranges::count(plan.study->models, record.model_sha256,
                                            &ModelRecord::sha256) != 0) ||
          *fs::proximate(file, run).begin() != "..")
        return;
      // Only the very model is taken, so a folder from someone else can make us pack no other file.
      if (!fs::is_regular_file(file) || sha256_of(*open_decompressed(file)) != record.model_sha256)
        return note(file.string() + " has changed or is gone, so it is not published");
      models[fmt::format("played/{}{}", record.model_sha256.substr(0, kNameDigits),
                         file.extension().string())] = file;
    };
    for (std::size_t i = 0; i < std::min(sources.arms.size(), plan.arms.size()); ++i)
      add(sources.arms[i].policy, plan.arms[i].policy);
    if (sources.judge && plan.judge) add(*sources.judge, *plan.judge);
  }
  return models;
}

PolicySpec source_of_arm(const fs::path& folder, std::size_t arm) {
  const fs::path file = folder / kSourcesFile;
  const Sources sources = read_sources(folder);
  if (arm >= sources.arms.size())
    throw UserError(folder.string() +
                    " does not say where its models are: name the arm's --policy too");
  PolicySpec spec = read_policy(Node::table({{"policy", sources.arms[arm].policy}}),
                                fs::path(sources.experiment).parent_path());
  require_named(spec, {}, file, "--policy");
  return spec;
}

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

void record_missing_fingerprint(Run& run, const Players& players, const fs::path& folder,
                                int threads) {
  Fingerprints& fingerprints = run.opening.fingerprints;
  if (!fingerprints.arms.empty()) return;
  fingerprints = players.fingerprints(threads);
  if (!fs::exists(folder / kJournalFile)) return;
  std::vector<bool> checked(run.plan.arms.size());
  for (const auto& [arm, was] : read_journal(folder / kJournalFile).entries) {
    if (checked.at(arm) || was.forfeited() || fingerprints.of_arm(arm).empty()) continue;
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
