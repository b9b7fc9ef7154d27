#include <fmt/format.h>

#include <map>

#include "base/files/file.h"
#include "base/text/identity.h"
#include "play/journal.h"
#include "screen/records/run_files.h"
#include "screen/screen.h"

namespace drop7 {
namespace {

struct StoredShard {
  fs::path folder;
  Run run;
  JournalContents journal;
};

// The shards that the folder holds, or else the one that it is.
void read_shards(const fs::path& folder, std::vector<StoredShard>& shards) {
  if (!fs::is_directory(folder)) throw UserError(folder.string() + " is not a folder");
  std::vector<fs::path> found;
  for (const fs::path& entry : fs::directory_iterator(folder)) {
    if (entry.filename().string().starts_with(kShardFolderPrefix) &&
        fs::exists(entry / kJournalFile) && fs::exists(entry / kOpeningFile))
      found.push_back(entry);
  }
  if (found.empty() && fs::exists(folder / kJournalFile)) found.push_back(folder);
  if (found.empty()) throw UserError(folder.string() + " holds no shard");
  std::ranges::sort(found);
  for (const fs::path& own : found) {
    shards.push_back({own, read_opened_screen(own), read_journal(own / kJournalFile)});
    if (shards.back().run.opening.plan_sha256 != shards.back().journal.plan_sha256)
      throw UserError(fmt::format("the games in {} are not those of its plan", own.string()));
  }
}

void require_one_plan(const std::vector<StoredShard>& shards) {
  const StoredShard& first = shards.front();
  std::map<std::uint32_t, const StoredShard*> by_number;
  for (const StoredShard& shard : shards) {
    if (const auto place = what_changed(plan_node(first.run.plan), plan_node(shard.run.plan))) {
      throw UserError(fmt::format("{} and {} have different plans: {}", first.folder.string(),
                                  shard.folder.string(), *place));
    }
    const Shard& part = shard.journal.shard;
    const StoredShard* rival = part.count == first.journal.shard.count
                                   ? by_number.emplace(part.number, &shard).first->second
                                   : &first;
    if (rival == &shard) continue;
    throw UserError(fmt::format("the shards overlap: {} is {} and {} is {}", rival->folder.string(),
                                to_text(rival->journal.shard), shard.folder.string(),
                                to_text(part)));
  }
}

std::vector<ArmGames> joint_games(const std::vector<StoredShard>& shards) {
  GameTable table(shards.front().run.plan);
  const std::uint32_t count = shards.front().journal.shard.count;
  std::vector<bool> is_there(count + 1);
  for (const auto& [folder, run, journal] : shards) {
    is_there[journal.shard.number] = true;
    for (const auto& [arm, game] : journal.entries) {
      if (!journal.shard.holds(run.plan.seeds, game.seed)) {
        throw UserError(fmt::format("the shards overlap: {} has a game on {}", folder.string(),
                                    seed_text(game.seed)));
      }
      table.put(arm, game);
    }
  }
  std::vector<std::string> faults;
  for (Shard part{1, count}; part.number <= count; ++part.number) {
    if (!is_there[part.number] || !StageProgress(table, 0, part).finished())
      faults.push_back("shard " + to_text(part) +
                       (is_there[part.number] ? " is unfinished" : " is missing"));
  }
  if (!faults.empty()) throw UserError(join(faults, ", ") + ": run each again to go on");
  return counted_games(table).arms;
}

// Shards on machines with ledgers of their own may each know of other readers.
Opening joint_opening(const std::vector<StoredShard>& shards) {
  Opening opening = shards.front().run.opening;
  const std::vector<ArmPlan>& arms = shards.front().run.plan.arms;
  std::vector<Fingerprint> longest(arms.size());
  opening.fingerprints.arms.resize(arms.size());
  for (const StoredShard& shard : shards) {
    const Fingerprints& fingerprints = shard.run.opening.fingerprints;
    const auto join_fingerprint = [&](Fingerprint& known, const Fingerprint& more,
                                      const std::string& subject) {
      if (!agree(known, more))
        throw UserError(fmt::format(
            "{} in {} is another player than in the shards before it: its behaviour differs",
            subject, shard.folder.string()));
      if (more.size() > known.size()) known = more;
    };
    require_same_rules(opening.fingerprints, fingerprints);
    join_fingerprint(opening.fingerprints.judge, fingerprints.judge, "the judge");
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
      join_fingerprint(longest[arm], fingerprints.of_arm(arm),
                       "the arm " + in_quotes(arms[arm].name));
      // Only what every shard recorded is known of the whole.
      Fingerprint& common = opening.fingerprints.arms[arm];
      common.resize(std::min(common.size(), fingerprints.of_arm(arm).size()));
    }
    opening.time = std::min(opening.time, shard.run.opening.time);
    opening.add_reasons(shard.run.opening.read_before);
  }
  return opening;
}

}  // namespace

ScreenResult merge_shards(const std::vector<fs::path>& folders, const fs::path& out,
                          const fs::path& ledger, int threads) {
  std::vector<StoredShard> shards;
  for (const fs::path& folder : folders) read_shards(folder, shards);
  require_one_plan(shards);
  const fs::path first = shards.front().folder;
  Run run{shards.front().run.plan, joint_opening(shards), joint_games(shards)};
  if (fs::exists(out / kOpeningFile)) {
    const Opening there = read_opened_screen(out).opening;
    if (there.plan_sha256 != run.opening.plan_sha256 || there.lease != run.opening.lease)
      throw UserError(out.string() + " holds another run: choose another --out");
  }
  if (holds_finished_screen(out)) return recall(out, ledger, threads);

  const RunFolder folder = screen_folder(out);
  require_no_stray_results(out);
  if (!write_unless_different(out / kPlanFile, run.plan.text)) throw_stray_file(out / kPlanFile);
  write_file(out / kOpeningFile, to_json(to_node(run.opening)));
  for (const char* name : {kExperimentFile, kSourcesFile}) {
    if (fs::exists(first / name)) write_unless_different(out / name, read_file(first / name));
  }
  // With a journal the folder is like any other run's.
  Journal journal(out / kJournalFile, run.opening.plan_sha256, {});
  std::size_t games = 0;
  for (const ArmGames& arm : run.arms) games += arm.games.size();
  std::vector<std::string> leases;
  for (const StoredShard& shard : shards) {
    if (std::ranges::count(leases, shard.run.opening.lease) == 0)
      leases.push_back(shard.run.opening.lease);
    if (journal.earlier().size() >= games) continue;
    for (const ArmGame& entry : shard.journal.entries) journal.append(entry);
  }
  journal.sync();
  shards.clear();
  return conclude(std::move(run), leases, out, ledger, threads);
}

}  // namespace drop7
