#include "screen/records/register.h"

#include <fmt/format.h>

#include <set>

#include "base/files/compression.h"
#include "base/files/sha256.h"
#include "base/runtime/progress.h"

namespace drop7 {
namespace {

constexpr const char* kRunTable = R"(CREATE TABLE IF NOT EXISTS runs (
  number INTEGER PRIMARY KEY, time TEXT NOT NULL, folder TEXT NOT NULL, preregistration TEXT NOT NULL,
  opening TEXT NOT NULL UNIQUE, result TEXT NOT NULL, games_zstd BLOB NOT NULL))";

Database::Blob compressed(const std::string& text) {
  StringSink bytes;
  ZstdSink sink(bytes);
  sink.write_text(text);
  sink.finish();
  return {std::move(bytes.contents)};
}

std::unique_ptr<ByteSource> decompressed(const std::string& games) {
  return decompress(std::make_unique<MemorySource>(bytes_of(games), kGamesFile));
}

// Without its games. A run that a later release entered may be past this one.
std::optional<Run> readable(const std::string& plan, const std::string& opening) {
  try {
    return Run{parse_plan(plan),
               opening.empty() ? Opening{} : from_json<Opening>(opening, kOpeningFile)};
  } catch (const UserError& error) {
    note(
        fmt::format("A run in the register is left out of the earlier attempts: {}", error.what()));
    return std::nullopt;
  }
}

// The contrast under the names that `other` gives the same players, if it has them all.
// Its first replicate stands for the rest.
std::optional<ContrastPlan> same_contrast(const ContrastPlan& whole, const Run& run,
                                          const Run& other) {
  ContrastPlan contrast = whole.replicate(0);
  for (auto* side : {&contrast.candidate, &contrast.reference}) {
    for (std::string& name : *side) {
      const std::size_t ours = find_arm(run.plan.arms, name);
      std::optional<std::size_t> theirs;
      for (std::size_t i = 0; i < other.plan.arms.size(); ++i) {
        const ArmPlan& arm = other.plan.arms[i];
        const bool same =
            same_policy(arm.policy, run.plan.arms[ours].policy) &&
            agree(other.opening.fingerprints.of_arm(i), run.opening.fingerprints.of_arm(ours));
        if (same && (!theirs || arm.name == name)) theirs = i;
      }
      if (!theirs) return std::nullopt;
      name = other.plan.arms[*theirs].name;
    }
  }
  return contrast;
}

std::string outcome_of(const ContrastPlan& contrast, const Plan& plan, const std::string& result) {
  const std::vector<ContrastPlan>& read = plan.design.contrasts;
  const auto found = std::ranges::find_if(read, [&](const ContrastPlan& other) {
    return other.replicate(0).arms() == contrast.arms() && other.metric == contrast.metric;
  });
  if (found == read.end()) return "in other contrasts";
  const Node figures = parse_json(result).at("contrasts").items().at(found - read.begin());
  return figures.at("adopted").boolean() ? "adopted" : figures.at("verdict").text();
}

}  // namespace

void describe(Keys& keys, RegisterEntry& entry) {
  keys("run", entry.number);
  keys("opened", entry.time);
  keys("folder", entry.folder);
  keys("result", entry.result);
}

Register::Register(const fs::path& ledger) : ledger_(ledger) { database_.query(kRunTable); }

std::vector<std::string> Register::doubts() {
  if (database_.is_on_disk()) return {};
  return {kNotShown + "no lasting ledger could say who has read the seeds"};
}

void Register::restore_leases() {
  std::set<std::string> leased;
  for (const Lease& lease : ledger_.leases()) {
    if (lease.state != "reserved") leased.insert(to_text(lease.seeds));
  }
  for (const Database::Row& row :
       database_.query("SELECT json_extract(result, '$.seeds'), folder FROM runs")) {
    if (leased.insert(row[0]).second) ledger_.take({"screen", row[1], parse_seed_range(row[0])});
  }
}

std::optional<Opening> Register::find(const std::string& plan, const std::string& games) {
  for (const Database::Row& row :
       database_.query("SELECT opening, games_zstd FROM runs WHERE preregistration = ?", {plan})) {
    if (sha256_of(*decompressed(row[1])) == sha256_of(bytes_of(games)))
      return from_json<Opening>(row[0], kOpeningFile);
  }
  return std::nullopt;
}

std::vector<std::string> Register::rivals(const SeedRange& seeds) {
  std::vector<std::string> reasons;
  for (const Database::Row& row :
       database_.query("SELECT json_extract(result, '$.seeds'), number FROM runs WHERE "
                       "json_extract(result, '$.fresh')")) {
    if (parse_seed_range(row[0]).overlaps(seeds))
      reasons.push_back(
          fmt::format("{} has given its fresh result, run {} in the register", row[0], row[1]));
  }
  return reasons;
}

std::vector<Attempt> Register::attempts_like(const Run& run) {
  std::vector<Attempt> attempts;
  const auto add = [&](const Run& other, std::optional<std::int64_t> number,
                       const std::string& result) {
    for (const ContrastPlan& contrast : run.plan.design.contrasts) {
      if (const auto theirs = same_contrast(contrast, run, other)) {
        attempts.push_back({contrast.name, number, other.plan.seeds,
                            number ? outcome_of(*theirs, other.plan, result) : "unfinished"});
      }
    }
  };
  for (const Database::Row& row : database_.query(
           "SELECT number, preregistration, opening, result FROM runs ORDER BY number")) {
    if (const auto other = readable(row[1], row[2])) add(*other, std::stoll(row[0]), row[3]);
  }
  for (const std::string& plan : claims_.unfinished_plans()) {
    if (const auto other = readable(plan, ""); other && other->plan.seeds != run.plan.seeds)
      add(*other, {}, "");
  }
  return attempts;
}

void Register::enter(const RunFiles& files, const Opening& opening, const fs::path& folder) {
  database_.query("INSERT OR IGNORE INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                  {opening.time, fs::absolute(folder).lexically_normal().string(), files.plan,
                   files.opening, files.result, compressed(files.games)});
}

std::vector<RegisterEntry> Register::entries() {
  std::vector<RegisterEntry> found;
  for (const Database::Row& row :
       database_.query("SELECT number, time, folder, result FROM runs ORDER BY number")) {
    found.push_back({std::stoll(row[0]), row[1], row[2], parse_json(row[3])});
  }
  return found;
}

RunFiles Register::files(std::int64_t number) {
  const std::vector<Database::Row> rows = database_.query(
      "SELECT preregistration, opening, games_zstd, result FROM runs WHERE number = ?", {number});
  if (rows.empty()) throw UserError(fmt::format("the register has no run {}", number));
  const Database::Row& row = rows.front();

  return {row[0], row[1], decompressed(row[2])->read_rest(kLargestTextFile), row[3]};
}

std::vector<Lease> Register::unfinished() {
  std::vector<Lease> leases = ledger_.leases();
  std::erase_if(leases,
                [](const Lease& lease) { return lease.role != "screen" || lease.state != "open"; });
  return leases;
}

RunFiles find_run(const std::string& run, const fs::path& ledger) {
  const std::optional<std::int64_t> number = parse_integer(run);
  return number && !holds_finished_screen(run) ? Register(ledger).files(*number)
                                               : read_run_files(run);
}

}  // namespace drop7
