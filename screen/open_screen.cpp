#include "screen/open_screen.h"

#include <fmt/format.h>

#include <tuple>

#include "base/files/file.h"
#include "base/files/sha256.h"
#include "base/text/identity.h"
#include "base/text/text.h"
#include "play/journal.h"
#include "screen/checks.h"
#include "screen/records/register.h"
#include "search/named/recorded.h"

namespace drop7 {
namespace {

Plan plan_now(const Plan& stored, const Experiment& experiment, const Players& players) {
  return players.plan_as_in(
      stored, experiment.seeds.value_or(SeedRange{stored.seeds.start, experiment.games}));
}

// A version 1 opening holds no behaviour, so each arm plays one of its stored games again.
void require_same_games(const Players& players, const OpenedScreen& screen,
                        const fs::path& journal) {
  std::vector<bool> checked(screen.plan.arms.size());
  for (const auto& [arm, was] : read_journal(journal).entries) {
    if (checked.at(arm) || was.forfeited() || screen.opening.conduct.of_arm(arm).empty()) continue;
    checked[arm] = true;
    const std::optional<GameRecord> now =
        play_game(*players.policies()[arm], was.seed, players.settings());
    if (stop_requested())
      throw Interrupted("interrupted while the players were checked; the same command goes on");
    const auto course = [](const GameRecord& game) {
      return std::tuple(game.score, game.moves, game.cleared, game.revealed, game.mean_occupied,
                        game.luck);
    };
    if (now && course(*now) == course(was)) continue;
    throw UserError(
        fmt::format("the arm {} is not the player that began this run: its behaviour on the seed "
                    "{} has changed",
                    in_quotes(screen.plan.arms[arm].name), seed_text(was.seed)));
  }
}

OpenedScreen reopen(const Experiment& experiment, const Players& players,
                    const ScreenSettings& settings) {
  const fs::path folder = settings.folder();
  OpenedScreen screen = read_opened_screen(folder);
  require_same_screen(screen, experiment, players, folder, settings.threads);
  Opening& opening = screen.opening;
  const bool has_journal = fs::exists(folder / kJournalFile);
  if (opening.version == 1) {
    opening.conduct = players.conduct(settings.threads);
    if (has_journal) require_same_games(players, screen, folder / kJournalFile);
    opening.version = kOpeningVersion;
  }
  opening.add_reasons(readers_outside_ledger(players.plan(screen.plan.seeds), experiment, true));
  if (!has_journal)
    opening.add_reasons(
        {fmt::format("{}its journal is gone, so its games are played a second time", kNotShown)});
  if (const std::unique_ptr<Register> runs = open_register(settings.ledger)) {
    opening.add_reasons(runs->claims().admit({opening.lease}, screen.plan.seeds,
                                             fs::canonical(settings.out).string()));
  }
  if (const std::string text = opening_json(opening); text != read_file(folder / kOpeningFile))
    write_file(folder / kOpeningFile, text);
  keep_sources(experiment, folder);
  return screen;
}

// That of any shard of the run that is open.
std::optional<fs::path> opened_shard(const ScreenSettings& settings) {
  for (Shard other{1, settings.shard ? settings.shard->count : 0}; other.number <= other.count;
       ++other.number) {
    fs::path folder = settings.out / folder_name(other);
    if (fs::exists(folder / kOpeningFile)) return folder;
  }
  return std::nullopt;
}

// Another shard of the same run, in the same folder. Its block and its players are ours.
std::optional<OpenedScreen> opened_sibling(const Experiment& experiment, const Players& players,
                                           const ScreenSettings& settings) {
  const std::optional<fs::path> folder = opened_shard(settings);
  if (!folder) return std::nullopt;
  OpenedScreen sibling = read_opened_screen(*folder);
  require_same_screen(sibling, experiment, players, *folder, settings.threads);
  return sibling;
}

Claim claim_for(const Experiment& experiment, const Players& players,
                const ScreenSettings& settings, const std::optional<OpenedScreen>& sibling) {
  const std::string out = fs::canonical(settings.out).string();
  const SeedRange seeds = experiment.seeds.value_or(SeedRange{0, experiment.games});
  const Plan unplaced = sibling ? players.plan_as_in(sibling->plan, seeds) : players.plan(seeds);
  const std::string place = settings.shard ? fmt::format("{} shards", settings.shard->count) : out;
  LeaseRequest request{"screen", out, experiment.seeds, experiment.games, players.seeds_read()};
  std::ranges::copy(experiment.tuned_on, std::back_inserter(request.avoid));
  if (sibling) {
    request.seeds = sibling->plan.seeds;
    request.owner = sibling->opening.lease;
  }
  return {sha256_of(bytes_of(plan_json(unplaced) + place)), settings.shard.value_or(Shard{}).number,
          settings.shard.has_value(), request};
}

// A run that was killed as it opened can have left a journal with no game in it.
void clear_unopened_run(const fs::path& folder) {
  if (!fs::exists(folder / kJournalFile) || !fs::exists(folder / kPlanFile)) return;
  const JournalContents journal = read_journal(folder / kJournalFile);
  if (journal.entries.empty() && journal.plan_sha256 == sha256_of_file(folder / kPlanFile))
    fs::remove(folder / kJournalFile);
}

// A preregistration may be replaced only if it is this one, or that of a run here that never
// opened.
void require_no_stray_plan(const fs::path& folder, const Players& players, const Claim& claim,
                           Register* runs) {
  const fs::path file = folder / kPlanFile;
  if (!fs::exists(file)) return;
  const std::string text = read_file(file);
  const std::string refusal =
      file.string() + " is there already, and is not this screen's: choose another --out";
  std::optional<Plan> plan;
  try {
    plan = parse_plan(text);
  } catch (const UserError&) {
    throw UserError(refusal);
  }
  if (plan_json(players.plan_as_in(*plan, plan->seeds)) == text) return;
  for (const Lease& lease : runs != nullptr ? runs->ledger().leases() : std::vector<Lease>()) {
    if (lease.state == "reserved" && lease.purpose == claim.request.purpose &&
        lease.seeds == plan->seeds)
      return;
  }
  throw UserError(refusal);
}

}  // namespace

OpenedScreen read_opened_screen(const fs::path& folder) {
  const std::string plan = read_file(folder / kPlanFile);
  const std::string opening = read_file(folder / kOpeningFile);
  OpenedScreen screen{
      reading((folder / kPlanFile).string(), [&] { return parse_plan(plan); }),
      reading((folder / kOpeningFile).string(), [&] { return parse_opening(opening); })};
  if (sha256_of(bytes_of(plan)) != screen.opening.plan_sha256)
    throw UserError((folder / kPlanFile).string() + " has changed since its block was opened");
  return screen;
}

Experiment as_planned(Experiment experiment, const Plan& plan) {
  reading(experiment.file.string(), [&] {
    for (std::size_t i = 0; i < std::min(experiment.arms.size(), plan.arms.size()); ++i) {
      PolicySpec& spec = experiment.arms[i].policy;
      spec = as_recorded(spec, plan.arms[i].policy);
    }
    if (experiment.judge && plan.judge)
      experiment.judge = judge_as_recorded(*experiment.judge, *plan.judge);
  });
  return experiment;
}

Experiment as_opened(Experiment experiment, const ScreenSettings& settings) {
  const std::optional<fs::path> folder =
      fs::exists(settings.folder() / kOpeningFile) ? settings.folder() : opened_shard(settings);
  if (folder) return as_planned(std::move(experiment), read_opened_screen(*folder).plan);
  if (!experiment.idle_key.empty()) throw UserError(experiment.idle_key);
  return experiment;
}

void require_same_screen(const OpenedScreen& stored, const Experiment& experiment,
                         const Players& players, const fs::path& folder, int threads) {
  const Plan now = plan_now(stored.plan, experiment, players);
  require_same_run(folder.string(), plan_identity(stored.plan), plan_identity(now));
  reading(folder.string(), [&] { players.require_conduct(stored.opening.conduct, threads); });
}

OpenedScreen open_screen(const Experiment& experiment, const Players& players,
                         const ScreenSettings& settings,
                         const std::function<void(const OpenedScreen&)>& before_opening,
                         const std::optional<OpenedScreen>& checked) {
  const fs::path folder = settings.folder();
  if (fs::exists(folder / kOpeningFile)) return reopen(experiment, players, settings);
  clear_unopened_run(folder);
  require_no_stray_results(folder);

  const std::optional<OpenedScreen> sibling =
      checked ? checked : opened_sibling(experiment, players, settings);
  const Claim claim = claim_for(experiment, players, settings, sibling);
  // Given seeds can be played without the default ledger.
  const std::unique_ptr<Register> runs = claim.request.seeds
                                             ? open_register(settings.ledger)
                                             : std::make_unique<Register>(settings.ledger);
  require_no_stray_plan(folder, players, claim, runs.get());
  if (runs) runs->restore_leases();
  const Lease lease = runs ? runs->claims().reserve(claim)
                           : Lease{.seeds = claim.request.seeds.value(), .owner = claim.key};

  OpenedScreen screen{sibling ? sibling->plan : players.plan(lease.seeds), {}};
  Opening& opening = screen.opening;
  const std::string preregistration = plan_json(screen.plan);
  write_file(folder / kPlanFile, preregistration);
  opening.plan_sha256 = sha256_of(bytes_of(preregistration));
  opening.lease = lease.owner;
  opening.gates =
      checked ? checked->opening.gates : pass_gates(experiment, players, settings.threads);
  opening.conduct = checked ? checked->opening.conduct : players.conduct(settings.threads);
  before_opening(screen);
  if (stop_requested()) throw Interrupted("interrupted before any game; the block is unread");

  opening.read_before =
      readers_outside_ledger(players.plan(lease.seeds), experiment, !experiment.seeds);
  opening.time = utc_time_text();
  // The journal comes first, so that an opening without one means that it was deleted.
  const Journal journal(folder / kJournalFile, opening.plan_sha256,
                        settings.shard.value_or(Shard{}));
  const auto write = [&] { write_file(folder / kOpeningFile, opening_json(opening)); };
  if (runs && runs->ledger().database().is_on_disk()) {
    // If the file cannot be written, the block stays unread.
    runs->ledger().database().transaction([&] {
      opening.add_reasons(runs->claims().open(lease, claim, preregistration));
      write();
    });
  } else {
    opening.add_reasons({no_ledger_reason()});
    write();
  }
  keep_sources(experiment, folder);
  return screen;
}

}  // namespace drop7
