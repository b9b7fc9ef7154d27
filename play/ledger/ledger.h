#pragma once

// The seed ledger: who has read which seeds. Any number of processes may use one at a time.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/files/path.h"
#include "drop7/seeds.h"
#include "play/ledger/database.h"

namespace drop7 {

// Lower seeds are left for ranges that people choose; the built-in models and the documented
// figures come from there.
constexpr std::uint32_t kFirstAllocatedSeed = 0x50000000;

struct LeaseRequest {
  std::string role;                  // training, validation, tuning, screen or play
  std::string purpose;               // for people
  std::optional<SeedRange> seeds{};  // or else a fresh block of `count`
  std::uint64_t count = 0;
  std::vector<SeedRange> avoid{};  // read by a model, perhaps on another machine
  // Names the run that holds it, if that must find it again.
  std::string owner{};
};

struct Lease {
  std::int64_t id = 0;
  SeedRange seeds{};
  std::string role{};
  std::string purpose{};
  std::string state{};  // reserved (nothing read yet), open or closed
  std::string time{};
  std::string owner{};
};

// In our part of the user's data folder. Throws UserError, with the remedy, if there is none.
fs::path data_file(const std::string& name, const char* remedy);

class Ledger {
 public:
  // An empty path stands for $DROP7_LEDGER, or else drop7/ledger.sqlite in the user's data folder.
  // Every member throws UserError if the file cannot be used.
  explicit Ledger(const fs::path& file = {});

  // A fresh block begins at random, so that two ledgers, or a ledger and its backup, seldom hand
  // out the same seeds.
  Lease reserve(const LeaseRequest& request);
  // Marks the seeds as read. Returns the leases that read any of them first, or hold them for
  // another role than a screen.
  std::vector<Lease> open(const Lease& lease);
  void close(const Lease& lease);
  // All three at once.
  SeedRange take(const LeaseRequest& request);

  // Oldest first.
  std::vector<Lease> leases();
  // Those whose owner begins so.
  std::vector<Lease> leases_of(const std::string& owner);
  Database& database() { return database_; }

 private:
  std::vector<Lease> select(const std::string& clauses,
                            const std::vector<Database::Argument>& arguments = {});
  Lease insert(const LeaseRequest& request);
  void mark(std::int64_t id, const std::string& state);

  Database database_;
};

// Enters the seeds as read, and returns them: the request's own, or else a fresh block, which a
// note names. This is the one way for work to get fresh seeds, so call it last before the first
// game, when nothing else can refuse the work. Throws UserError, with the way out, if the ledger
// cannot be written, since a later screen would call the seeds fresh.
SeedRange take_seeds(const fs::path& ledger, const LeaseRequest& request);
// The same for seeds that are given.
void record_read(const fs::path& ledger, const SeedRange& seeds, const std::string& role,
                 const std::string& purpose);

// The same, unless that role has read just those seeds already.
void record_read_once(const fs::path& ledger, const SeedRange& seeds, const std::string& role,
                      const std::string& purpose);

// Like 2025-01-31T12:00:00Z.
std::string utc_time_text();

}  // namespace drop7
