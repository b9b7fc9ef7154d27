#include "screen/merge.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files/lock.h"
#include "base/text/identity.h"
#include "base/text/text.h"
#include "records/journal.h"
#include "records/run_files.h"
#include "records/stage_progress.h"
#include "screen/conclude.h"

namespace drop7 {
namespace {

namespace fs = std::filesystem;

struct StoredShard {
  fs::path folder;
  std::string plan;
  Opening opening;
  JournalContents journal;
};

StoredShard read_shard(const fs::path& folder) {
  const std::string opening = read_file(folder / kOpeningFile);
  StoredShard shard{
      folder, read_file(folder / kPlanFile),
      reading((folder / kOpeningFile).string(), [&] { return parse_opening(opening); }),
      read_journal(folder / kJournalFile)};
  const std::string sha256 = sha256_of(bytes_of(shard.plan));
  if (sha256 != shard.opening.plan_sha256 || sha256 != shard.journal.plan_sha256) {
    throw UserError(fmt::format("the games in {} are not those of its plan", folder.string()));
  }
  return shard;
}

std::vector<fs::path> shard_folders(const fs::path& folder) {
  if (!fs::is_directory(folder)) throw UserError(folder.string() + " is not a folder");
  std::vector<fs::path> found;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const bool named = entry.path().filename().string().starts_with(kShardFolderPrefix);
    if (named && fs::exists(entry.path() / kJournalFile)) found.push_back(entry.path());
  }
  if (found.empty() && fs::exists(folder / kJournalFile)) found.push_back(folder);
  if (found.empty()) throw UserError(folder.string() + " holds no shard");
  std::sort(found.begin(), found.end());
  return found;
}

void require_one_of_each(const std::vector<StoredShard>& shards) {
  const StoredShard& first = shards.front();
  const std::uint32_t count = first.journal.shard.count;
  std::vector<const StoredShard*> by_number(count);
  for (const StoredShard& shard : shards) {
    if (const auto place = what_changed(parse_json(first.plan), parse_json(shard.plan))) {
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
  for (Shard part{1, count}; part.number <= count; ++part.number) {
    if (by_number[part.number - 1] == nullptr)
      throw UserError("shard " + to_text(part) + " is missing");
  }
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
  std::vector<std::string>& reasons = opening.read_before;
  for (const StoredShard& shard : shards) {
    opening.time = std::min(opening.time, shard.opening.time);
    for (const std::string& reason : shard.opening.read_before) {
      if (std::find(reasons.begin(), reasons.end(), reason) == reasons.end())
        reasons.push_back(reason);
    }
  }
  return opening;
}

}  // namespace

std::string merge_shards(const std::vector<fs::path>& folders, const fs::path& out,
                         const fs::path& ledger, int threads) {
  std::vector<StoredShard> shards;
  for (const fs::path& folder : folders) {
    for (const fs::path& found : shard_folders(folder)) shards.push_back(read_shard(found));
  }
  require_one_of_each(shards);
  const StoredShard& first = shards.front();
  const Plan plan =
      reading((first.folder / kPlanFile).string(), [&] { return parse_plan(first.plan); });
  GameTable table(plan);
  for (const StoredShard& shard : shards) add_games(shard, plan, table);
  const Run run{plan, joint_opening(shards),
                table.collect(counted_seeds(finished_stages(plan, table)))};

  const OutputLock lock = lock_folder(out);
  require_no_stray_results(out);
  const std::string opening = opening_json(run.opening);
  if (fs::exists(out / kOpeningFile) && read_file(out / kOpeningFile) != opening) {
    throw UserError(out.string() + " holds another run: choose another --out");
  }
  write_file(out / kPlanFile, first.plan);
  write_file(out / kOpeningFile, opening);
  // With a journal the folder is like any other run's, and the screen's command finds it finished.
  Journal journal(out / kJournalFile, run.opening.plan_sha256, {});
  if (journal.earlier().size() < plan.seeds.count * plan.arms.size()) {
    for (const StoredShard& shard : shards) {
      for (const ArmGame& entry : shard.journal.entries) journal.append(entry);
    }
    journal.sync();
  }
  return conclude(run, out, ledger, threads);
}

}  // namespace drop7
