#include "play/ledger/ledger.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <random>

#include "base/runtime/progress.h"
#include "drop7/error.h"

namespace drop7 {
namespace {

constexpr int kLedgerVersion = 1;
constexpr std::int64_t kApplicationId = 0x44374c47;  // D7LG

// `read_order` is null until the lease is opened.
constexpr const char* kLeaseTable = R"(CREATE TABLE leases (
  id INTEGER PRIMARY KEY, start INTEGER NOT NULL, count INTEGER NOT NULL, role TEXT NOT NULL,
  purpose TEXT NOT NULL, state TEXT NOT NULL, time TEXT NOT NULL, owner TEXT NOT NULL,
  read_order INTEGER))";

fs::path from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// The lowest block from `first` on that touches nothing in `taken`, which is sorted, and may be
// handed out.
std::optional<SeedRange> first_free_block(std::uint32_t first, std::uint64_t count,
                                          const std::vector<SeedRange>& taken) {
  constexpr std::uint64_t kReservedGrain = 1 << 16;  // every reserved range starts on a multiple

  auto next = taken.begin();
  for (std::uint64_t start = first; start + count <= UINT32_MAX;) {
    const SeedRange block{static_cast<std::uint32_t>(start), count};
    if (next != taken.end() && next->start < block.end()) {
      start = std::max(start, next++->end());
    } else if (!is_allocatable(block)) {
      start += kReservedGrain - start % kReservedGrain;
    } else {
      return block;
    }
  }
  return std::nullopt;
}

// A reserved seed is drawn again, or every draw in its range would slide to the same block.
std::uint32_t random_start() {
  // Blocks begin below this, which leaves long stretches above for large ones.
  constexpr std::uint32_t kLastStart = 0x7c000000;
  std::random_device entropy;
  while (true) {
    const auto start = std::uniform_int_distribution(kFirstAllocatedSeed, kLastStart)(entropy);
    if (is_allocatable({start, 1})) return start;
  }
}

SeedRange free_block(std::uint64_t count, std::vector<SeedRange> taken) {
  std::ranges::sort(taken, {}, &SeedRange::start);
  for (const std::uint32_t first : {random_start(), kFirstAllocatedSeed}) {
    if (const auto block = first_free_block(first, count, taken)) return *block;
  }
  throw UserError(fmt::format("the ledger has no fresh block of {} seeds left", count));
}

constexpr const char* kWithoutLedger =
    "; seeds would go unrecorded, and later be called fresh. Make it and its folder writable, or "
    "name another with --ledger or DROP7_LEDGER; --ledger :memory: keeps no record";

// Empty unless the user chose one.
fs::path chosen_ledger(const fs::path& given) {
  return given.empty() ? from_environment("DROP7_LEDGER") : given;
}

}  // namespace

fs::path data_file(const std::string& name, const char* remedy) {
  fs::path data = from_environment("XDG_DATA_HOME");
  if (data.empty()) data = from_environment("HOME") / ".local/share";
  if (!data.is_absolute())
    throw UserError(fmt::format("no home folder holds {}: {}", name, remedy));
  return data / "drop7" / name;
}

Ledger::Ledger(const fs::path& file)
    : database_(chosen_ledger(file).empty()
                    ? data_file("ledger.sqlite", "name one with --ledger or DROP7_LEDGER")
                    : chosen_ledger(file),
                "ledger", kWithoutLedger) {
  database_.require(kApplicationId, kLedgerVersion, [&] {
    database_.query(kLeaseTable);
    if (!chosen_ledger(file).empty() && database_.is_on_disk()) {
      note(fmt::format("Starting a new ledger, {}. It knows of no seeds that were read before.",
                       database_.file().string()));
    }
  });
}

Lease Ledger::reserve(const LeaseRequest& request) {
  Lease lease;
  database_.transaction([&] { lease = insert(request); });
  return lease;
}

std::vector<Lease> Ledger::open(const Lease& lease) {
  mark(lease.id, "open");
  std::vector<Lease> earlier = select(
      "WHERE read_order < (SELECT read_order FROM leases WHERE id = ?) OR (state = 'reserved' AND "
      "role != 'screen') ORDER BY id",
      {lease.id});
  std::erase_if(earlier, [&](const Lease& other) { return !other.seeds.overlaps(lease.seeds); });
  return earlier;
}

void Ledger::close(const Lease& lease) {
  database_.query("UPDATE leases SET state = 'closed' WHERE id = ? AND state = 'open'", {lease.id});
}

SeedRange Ledger::take(const LeaseRequest& request) {
  Lease lease;
  database_.transaction([&] {
    lease = insert(request);
    mark(lease.id, "closed");
  });
  return lease.seeds;
}

std::vector<Lease> Ledger::leases() { return select("ORDER BY id"); }

std::vector<Lease> Ledger::leases_of(const std::string& owner) {
  return select("WHERE owner != '' AND instr(owner, ?) = 1 ORDER BY id", {owner});
}

std::vector<Lease> Ledger::select(const std::string& clauses,
                                  const std::vector<Database::Argument>& arguments) {
  std::vector<Lease> found;
  for (const Database::Row& row : database_.query(
           "SELECT id, start, count, role, purpose, state, time, owner FROM leases " + clauses,
           arguments)) {
    found.push_back({std::stoll(row[0]), make_seed_range(std::stoul(row[1]), std::stoull(row[2])),
                     row[3], row[4], row[5], row[6], row[7]});
  }
  return found;
}

Lease Ledger::insert(const LeaseRequest& request) {
  std::vector<SeedRange> taken = request.avoid;
  if (!request.seeds) {
    for (const Lease& lease : leases()) taken.push_back(lease.seeds);
  }
  const SeedRange seeds = request.seeds ? *request.seeds : free_block(request.count, taken);
  database_.query("INSERT INTO leases VALUES (NULL, ?, ?, ?, ?, 'reserved', ?, ?, NULL)",
                  {std::int64_t{seeds.start}, static_cast<std::int64_t>(seeds.count), request.role,
                   request.purpose, utc_time_text(), request.owner});
  return select("WHERE id = last_insert_rowid()").at(0);
}

void Ledger::mark(std::int64_t id, const std::string& state) {
  database_.query(
      "UPDATE leases SET state = ?, read_order = (SELECT ifnull(max(read_order), 0) + 1 FROM "
      "leases)"
      " WHERE id = ? AND state = 'reserved'",
      {state, id});
}

SeedRange take_seeds(const fs::path& ledger, const LeaseRequest& request) {
  const SeedRange seeds = Ledger(ledger).take(request);
  if (!request.seeds) note("To repeat these games: --seeds " + to_text(seeds));
  return seeds;
}

void record_read(const fs::path& ledger, const SeedRange& seeds, const std::string& role,
                 const std::string& purpose) {
  if (seeds.count != 0) take_seeds(ledger, {role, purpose, seeds});
}

void record_read_once(const fs::path& ledger, const SeedRange& seeds, const std::string& role,
                      const std::string& purpose) {
  Ledger book(ledger);
  const auto is_same = [&](const Lease& lease) {
    return lease.seeds == seeds && lease.role == role && lease.state == "closed";
  };
  if (seeds.count != 0 && std::ranges::none_of(book.leases(), is_same))
    book.take({role, purpose, seeds});
}

std::string utc_time_text() { return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))); }

}  // namespace drop7
