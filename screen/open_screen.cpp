#include <fmt/format.h>

#include "base/files/file.h"
#include "base/runtime/progress.h"
#include "base/text/identity.h"
#include "base/text/text.h"
#include "gates/leaf_gates.h"
#include "gates/suite.h"
#include "ledger/ledger.h"
#include "policy/spelling.h"
#include "records/run_files.h"
#include "screen/screen.h"

namespace drop7 {
namespace {

namespace fs = std::filesystem;

OpenedScreen reopen(const Experiment& experiment, const Players& players, const fs::path& folder) {
  const std::string stored = read_file(folder / kPlanFile);
  const std::string opening_text = read_file(folder / kOpeningFile);
  const Plan was = reading((folder / kPlanFile).string(), [&] { return parse_plan(stored); });
  const Opening opening =
      reading((folder / kOpeningFile).string(), [&] { return parse_opening(opening_text); });
  if (sha256_of(bytes_of(stored)) != opening.plan_sha256) {
    throw UserError((folder / kPlanFile).string() + " has changed since its block was opened");
  }
  const Plan plan =
      players.plan(experiment.seeds.value_or(SeedRange{was.seeds.start, experiment.games}));
  require_same_run(folder.string(), parse_json(stored), parse_json(plan_json(plan)));
  return {plan, opening};
}

// The same for every attempt at a run and for all of its shards, and for nothing else.
std::string lease_owner(const Experiment& experiment, const Players& players,
                        const ScreenSettings& settings) {
  const Plan unplaced = players.plan(experiment.seeds.value_or(SeedRange{0, experiment.games}));
  const std::string place = settings.shard ? fmt::format("{} shards", settings.shard->count)
                                           : fs::canonical(settings.out).string();
  return sha256_of(bytes_of(plan_json(unplaced) + place));
}

// Given seeds can be played without a ledger, unless the user named one.
std::optional<Ledger> usable_ledger(const Experiment& experiment, const ScreenSettings& settings) {
  try {
    return Ledger(settings.ledger);
  } catch (const UserError& error) {
    if (!experiment.seeds || !settings.ledger.empty()) throw;
    note(error.what());
    return std::nullopt;
  }
}

std::vector<std::string> pass_gates(const Experiment& experiment, const Players& players) {
  constexpr std::size_t kJudgePositions = 64;
  std::vector<std::string> passed;
  const auto require = [&](const std::string& subject, const GateResult& gate) {
    if (!gate.passed) {
      throw GateFailure(fmt::format("{} fails the gate '{}', so the block stays unread: {}",
                                    subject, gate.name, gate.detail));
    }
    passed.push_back(fmt::format("{}: {}", subject, gate.name));
  };
  for (const ArmSpec& arm : experiment.arms) {
    if (is_outside_policy(arm.policy.policy)) continue;  // the protocol is all that it can see
    for (const GateResult& gate : run_quick_gates(arm.policy))
      require("arm " + in_quotes(arm.name), gate);
  }
  if (experiment.judge) {
    for (const Gate& gate : leaf_gates(players.judge(), kJudgePositions))
      require("the judge", run_gate(gate));
  }
  return passed;
}

std::vector<std::string> readers_outside_ledger(const Plan& plan) {
  std::vector<std::string> readers;
  if (touches_published_seeds(plan.seeds))
    readers.emplace_back("the published project used these seeds");
  const auto add_model = [&](const std::string& subject, const PolicyInfo& model) {
    for (const SeedRange& read : model.seeds_read) {
      if (!read.overlaps(plan.seeds)) continue;
      readers.push_back(fmt::format("{} was trained or selected on {}", subject, to_text(read)));
    }
  };
  for (const ArmPlan& arm : plan.arms) add_model("the model of " + in_quotes(arm.name), arm.policy);
  if (plan.judge) add_model("the judge", *plan.judge);
  // Its seeds lie below those that are handed out, so most screens need not load it.
  if (readers.empty() && plan.seeds.start < kFirstAllocatedSeed) {
    add_model("the built-in network", load_leaf({"value"}).info);
  }
  return readers;
}

void add_readers(std::vector<std::string>& readers, const std::vector<Lease>& earlier) {
  constexpr std::size_t kMostNamed = 3;
  for (std::size_t i = 0; i < std::min(earlier.size(), kMostNamed); ++i) {
    readers.push_back(fmt::format("{} was read before, by {} lease {}", to_text(earlier[i].seeds),
                                  earlier[i].role, earlier[i].id));
  }
  if (earlier.size() > kMostNamed) {
    readers.push_back(fmt::format("and by {} more: see drop7 seeds", earlier.size() - kMostNamed));
  }
}

}  // namespace

OpenedScreen open_screen(const Experiment& experiment, const Players& players,
                         const ScreenSettings& settings) {
  const fs::path folder = settings.folder();
  if (fs::exists(folder / kOpeningFile)) return reopen(experiment, players, folder);
  require_no_stray_results(folder);

  Opening opening;
  opening.lease = lease_owner(experiment, players, settings);
  std::optional<Ledger> ledger = usable_ledger(experiment, settings);
  Lease lease;
  if (ledger) {
    lease = ledger->reserve({"screen", fs::canonical(settings.out).string(), experiment.seeds,
                             experiment.games, players.seeds_read(), opening.lease});
  }
  const Plan plan = players.plan(experiment.seeds.value_or(lease.seeds));
  const std::string preregistration = plan_json(plan);
  write_file(folder / kPlanFile, preregistration);
  opening.plan_sha256 = sha256_of(bytes_of(preregistration));
  opening.gates = pass_gates(experiment, players);

  if (stop_requested()) throw Interrupted("interrupted before any game; the block is unread");

  opening.read_before = readers_outside_ledger(plan);
  if (ledger) {
    add_readers(opening.read_before, ledger->open(lease));
  } else {
    opening.read_before.emplace_back("no ledger could say who has read them");
  }
  opening.time = utc_time_text();
  write_file(folder / kOpeningFile, opening_json(opening));
  return {plan, opening};
}

}  // namespace drop7
