#include "analysis/regret.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/runtime/gather.h"
#include "base/runtime/progress.h"
#include "drop7/error.h"
#include "play/game.h"
#include "play/ledger/ledger.h"
#include "search/leaf_memo.h"

namespace drop7 {
namespace {

constexpr const char* kSuiteOwners = "suite:";
constexpr const char* kPositionTable =
    "CREATE TABLE IF NOT EXISTS tuned_positions (key INTEGER PRIMARY KEY, lease INTEGER NOT NULL)";

// A seed or a lease, by the key of a position.
using ByPosition = std::map<std::int64_t, std::int64_t>;

// The ledger keeps these, so they may never change.
std::int64_t key_of(Position position) {
  position.board = canonical(position.board);
  return static_cast<std::int64_t>(PositionHash()(position) + position.next_disc);
}

// What `known` holds for the suite's positions, unless they may be alike by chance: all games pass
// through much the same first positions, and seldom through a later one.
std::set<std::int64_t> shared_with(const Suite& suite, const ByPosition& known) {
  constexpr int kMostEarlyDiscs = 2 * kColumns;
  std::set<std::int64_t> values;
  std::size_t all = 0;
  std::size_t late = 0;
  for (const SuitePosition& row : suite.positions) {
    const auto found = known.find(key_of(row.position));
    if (found == known.end()) continue;
    values.insert(found->second);
    ++all;
    late += row.position.board.disc_count() > kMostEarlyDiscs ? 1 : 0;
  }
  const std::size_t count = suite.positions.size();
  return all == count || 100 * late > count ? values : std::set<std::int64_t>();
}

ByPosition tuned_positions(Database& database) {
  ByPosition leases;
  if (database.query("SELECT 1 FROM sqlite_master WHERE name = 'tuned_positions'").empty())
    return leases;
  for (const Database::Row& row : database.query("SELECT key, lease FROM tuned_positions"))
    leases.emplace(std::stoll(row[0]), std::stoll(row[1]));
  return leases;
}

bool touches(const std::vector<SeedRange>& ranges, const SeedRange& range) {
  return std::ranges::any_of(ranges, [&](const SeedRange& each) { return each.overlaps(range); });
}

}  // namespace

Regrets regrets_of(const Policy& policy, std::span<const SuitePosition> positions, int threads,
                   const std::string& progress_label) {
  const std::string name = policy.info().name;
  Regrets regrets{std::vector<int>(positions.size()), std::vector<Loss>(positions.size())};
  std::optional<ProgressMeter> meter;
  if (!progress_label.empty()) meter.emplace(progress_label, positions.size(), "positions");
  gathering_for(threads, positions.size(), [&](std::uint64_t index) {
    const SuitePosition& row = positions[index];
    const Position position = row.position;  // a copy, whose address leads to no label
    const Decision decision = policy.decide(position);
    if (stop_requested()) throw Interrupted("interrupted; the same command goes on");
    require_no_forfeit(name, decision, position);
    regrets.columns[index] = decision.column;
    const double loss =
        std::ranges::max(row.values).value_or(0) - row.values[decision.column].value_or(0);
    regrets.losses[index] = {position, loss,
                             row.seed ? *row.seed : (std::uint64_t{1} << 32) + index};
    if (meter) meter->advance();
  });
  return regrets;
}

std::vector<Loss> regret_differences(const Regrets& a, const Regrets& b) {
  std::vector<Loss> differences = a.losses;
  for (std::size_t i = 0; i < differences.size(); ++i) differences[i].points -= b.losses[i].points;
  return differences;
}

std::vector<SeedRange> seeds_behind(const Suite& suite) {
  std::vector<SeedRange> seeds = suite.seeds();
  Suite unseeded = suite;
  std::erase_if(unseeded.positions, [](const SuitePosition& row) { return row.seed.has_value(); });
  if (unseeded.positions.empty()) return seeds;
  ByPosition built_in;
  for (const SuitePosition& row : builtin_suite().positions)
    built_in.emplace(key_of(row.position), row.seed.value_or(0));
  for (const std::int64_t seed : shared_with(unseeded, built_in))
    seeds.push_back({static_cast<std::uint32_t>(seed), 1});
  return merged(std::move(seeds));
}

void record_tuning_on(const Suite& suite, const fs::path& ledger, const std::string& purpose) {
  std::vector<SeedRange> seeds = seeds_behind(suite);
  if (seeds.empty()) seeds.emplace_back();  // the positions need a lease
  const std::string owner = kSuiteOwners + suite.sha256;
  Ledger opened(ledger);
  Database& database = opened.database();
  database.transaction([&] {
    for (const SeedRange& range : seeds)
      opened.take({"tuning", purpose + " on " + suite.name, range, 0, {}, owner});
    const std::int64_t lease = opened.leases_of(owner).back().id;
    database.query(kPositionTable);
    for (const SuitePosition& row : suite.positions)
      database.query("INSERT OR IGNORE INTO tuned_positions VALUES (?, ?)",
                     {key_of(row.position), lease});
  });
}

std::vector<std::string> suite_read_before(const Suite& suite, const PolicyInfo& policy,
                                           const fs::path& ledger) {
  const std::vector<SeedRange> seeds = seeds_behind(suite);
  std::vector<std::string> reasons;
  if (const auto read = std::ranges::find_if(
          policy.seeds_read, [&](const SeedRange& range) { return touches(seeds, range); });
      read != policy.seeds_read.end()) {
    reasons.push_back(fmt::format("{} was trained or tuned on {}, the seeds of the suite's games",
                                  policy.name, to_text(*read)));
  }
  try {
    Ledger opened(ledger);
    const std::set<std::int64_t> by_positions =
        shared_with(suite, tuned_positions(opened.database()));
    std::set<std::string> named;
    for (const Lease& lease : opened.leases_of(kSuiteOwners)) {
      const bool is_spent = lease.owner == kSuiteOwners + suite.sha256 ||
                            by_positions.contains(lease.id) || touches(seeds, lease.seeds);
      if (is_spent && named.insert(lease.purpose).second)
        reasons.push_back(
            fmt::format("the suite was tuned on, by lease {}: {}", lease.id, lease.purpose));
    }
  } catch (const UserError& error) {
    reasons.push_back(
        fmt::format("no ledger could say whether the suite was tuned on: {}", error.what()));
  }
  return reasons;
}

}  // namespace drop7
