
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text/identity.h"
#include "base/text/text.h"
#include "play/journal.h"
#include "screen/conclude.h"
#include "screen/open_screen.h"
#include "screen/records/run_files.h"
#include "screen/records/stage_progress.h"
#include "screen/screen.h"

namespace drop7 {
namespace {

struct StoredShard {
  fs::path folder;
  Plan plan;
  Opening opening;
  JournalContents journal;
};

StoredShard read_shard(const fs::path& folder) {
  OpenedScreen opened = read_opened_screen(folder);
  StoredShard shard{folder, std::move(opened.plan), std::move(opened.opening),
                    read_journal(folder / kJournalFile)};
  if (shard.opening.plan_sha256 != shard.journal.plan_sha256) {
    throw UserError(fmt::format("the games in {} are not those of its plan", folder.string()));
  }
  return shard;
}

std::vector<fs::path> shard_folders(const fs::path& folder) {
  if (!fs::is_directory(folder)) throw UserError(folder.string() + " is not a folder");
  std::vector<fs::path> found;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const bool named = entry.path().filename().string().starts_with(kShardFolderPrefix);
    if (named && fs::exists(entry.path() / kJournalFile) && fs::exists(entry.path() / kOpeningFile))
      found.push_back(entry.path());
  }
  if (found.empty() && fs::exists(folder / kJournalFile)) found.push_back(folder);
  if (found.empty()) throw UserError(folder.string() + " holds no shard");
  std::sort(found.begin(), found.end());
  return found;
}

// At least; a sequential screen, which has only one shard, may stop sooner.
std::uint64_t games_in(const Shard& part, const Plan& plan) {
  if (plan.design.sequential_effect) return 0;
  std::uint64_t games = 0;
  for (const ArmPlan& arm : plan.arms)
    games += (arm.games.value_or(plan.seeds.count) + part.count - part.number) / part.count;
  return games;
}

void require_one_of_each(const std::vector<StoredShard>& shards) {
  const StoredShard& first = shards.front();
  const std::uint32_t count = first.journal.shard.count;
  std::vector<const StoredShard*> by_number(count);
  for (const StoredShard& shard : shards) {
    if (const auto place = what_changed(plan_identity(first.plan), plan_identity(shard.plan))) {
      throw UserError(fmt::format("{} and {} have different plans: {}", first.folder.string(),
                                  shard.folder.string(), *place));
    }
    const Shard& part = shard.journal.shard;
    const StoredShard* rival = part.count == count ? by_number[part.number - 1] : &first;
    if (rival != nullptr) {
      throw UserError(fmt::format("the shards overlap: {} is {} and {} is {}",
                                  rival->folder.string(), to_text(rival->journal.shard),
                                  shard.folder.string(), to_text(part)));
    }
    by_number[part.number - 1] = &shard;
  }
  std::vector<std::string> faults;
  for (Shard part{1, count}; part.number <= count; ++part.number) {
    const StoredShard* shard = by_number[part.number - 1];
    if (shard == nullptr) {
      faults.push_back("shard " + to_text(part) + " is missing");
    } else if (shard->journal.entries.size() < games_in(part, first.plan)) {
      faults.push_back("shard " + to_text(part) + " is unfinished");
    }
  }
  if (!faults.empty()) throw UserError(join(faults, ", ") + ": run each again to go on");
}

void add_games(const StoredShard& shard, const Plan& plan, GameTable& table) {
  const Shard& part = shard.journal.shard;
  for (const ArmGame& entry : shard.journal.entries) {
    if (!part.holds(plan.seeds, entry.game.seed)) {
      throw UserError(fmt::format("the shards overlap: {} has a game on {}", shard.folder.string(),
                                  seed_text(entry.game.seed)));
    }
    table.put(entry.arm, entry.game);
  }
  if (!StageProgress(plan, 0, table, part).finished()) {
    throw UserError(fmt::format("shard {} is unfinished: run it again to go on", to_text(part)));
  }
}

// Shards on machines with ledgers of their own may each know of other readers.
Opening joint_opening(const std::vector<StoredShard>& shards) {
  Opening opening = shards.front().opening;
  const std::vector<ArmPlan>& arms = shards.front().plan.arms;
  std::vector<Behaviour> longest(arms.size());
  opening.conduct.arms.resize(arms.size());
  for (const StoredShard& shard : shards) {
    const Conduct& conduct = shard.opening.conduct;
    const auto join_behaviour = [&](Behaviour& known, const Behaviour& more,
                                    const std::string& subject) {
      if (!agree(known, more))
        throw UserError(fmt::format(
            "{} in {} is another player than in the shards before it: its behaviour differs",
            subject, shard.folder.string()));
      if (more.size() > known.size()) known = more;
    };
    require_same_rules(opening.conduct, conduct);
    join_behaviour(opening.conduct.judge, conduct.judge, "the judge");
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
      join_behaviour(longest[arm], conduct.of_arm(arm), "the arm " + in_quotes(arms[arm].name));
      // Only what every shard recorded is known of the whole.
      Behaviour& common = opening.conduct.arms[arm];
      common.resize(std::min(common.size(), conduct.of_arm(arm).size()));
    }
    opening.time = std::min(opening.time, shard.opening.time);
    opening.add_reasons(shard.opening.read_before);
  }
  return opening;
}

std::vector<ArmGames> joint_games(const std::vector<StoredShard>& shards) {
  const Plan& plan = shards.front().plan;
  GameTable table(plan);
  for (const StoredShard& shard : shards) add_games(shard, plan, table);
  return counted_games(plan, table);
}

}  // namespace

std::string merge_shards(const std::vector<fs::path>& folders, const fs::path& out,
                         const fs::path& ledger, int threads) {
  std::vector<StoredShard> shards;
  for (const fs::path& folder : folders) {
    for (const fs::path& found : shard_folders(folder)) shards.push_back(read_shard(found));
  }
  require_one_of_each(shards);
  const fs::path first = shards.front().folder;
  Run run{shards.front().plan, joint_opening(shards), joint_games(shards)};
  const auto require_ours = [&](const Opening& there) {
    if (there.plan_sha256 != run.opening.plan_sha256 || there.lease != run.opening.lease)
      throw UserError(out.string() + " holds another run: choose another --out");
  };
  if (holds_finished_screen(out)) {
    const RunFiles files = read_run_files(out);
    Run finished = parse_run(files);
    require_ours(finished.opening);
    return recall(std::move(finished), files, out, ledger, threads);
  }

  const RunFolder folder = screen_folder(out);
  require_no_stray_results(out);
  if (fs::exists(out / kOpeningFile)) require_ours(read_opened_screen(out).opening);
  if (!write_unless_different(out / kPlanFile, read_file(first / kPlanFile)))
    throw UserError((out / kPlanFile).string() +
                    " is there already, and is not this screen's: choose another --out");
  write_file(out / kOpeningFile, opening_json(run.opening));
  for (const char* name : {kExperimentFile, kSourcesFile}) {
    if (fs::exists(first / name)) write_unless_different(out / name, read_file(first / name));
  }
  // With a journal the folder is like any other run's.
  Journal journal(out / kJournalFile, run.opening.plan_sha256, {});
  std::set<std::string> owners;
  for (const StoredShard& shard : shards) {
    owners.insert(shard.opening.lease);
    if (journal.earlier().size() >= games_in({}, run.plan)) continue;
    for (const ArmGame& entry : shard.journal.entries) journal.append(entry);
  }
  journal.sync();
  shards.clear();
  std::vector<std::string> leases = {run.opening.lease};
  std::ranges::copy(owners, std::back_inserter(leases));
  return conclude(std::move(run), leases, out, ledger, threads);
}

}  // namespace drop7
