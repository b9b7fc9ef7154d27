// Which run may use a screen's lease. A block has a part for each shard, or just one, and each part
// is opened once: whoever comes for it again is another run, and gets another lease.
#pragma once

#include <string>
#include <vector>

#include "play/ledger/ledger.h"

namespace drop7 {

struct Claim {
  std::string key;  // alike for every attempt at one experiment, and for all of its shards
  std::uint32_t part = 1;
  bool is_shard = false;
  // Its purpose is the run's folder. Its owner is set if a shard in that folder holds the lease.
  LeaseRequest request;
};

// Every member throws UserError if the ledger cannot be used.
class Claims {
 public:
  explicit Claims(Ledger& ledger);

  // The lease's owner is the key and a random word.
  Lease reserve(const Claim& claim);

  // Both mark the seeds as read, and return a line for each reason that they are not fresh.
  std::vector<std::string> open(const Lease& lease, const Claim& claim,
                                const std::string& preregistration);
  // For a run that was opened earlier, under `owners`. If this ledger has not heard of it, as after
  // a move or a restored backup, every reader here counts as an earlier one.
  std::vector<std::string> admit(const std::vector<std::string>& owners, const SeedRange& seeds,
                                 const std::string& folder);

  void close(const std::vector<std::string>& owners, const SeedRange& seeds);

  // The preregistrations of the screens that opened their blocks and never finished.
  std::vector<std::string> unfinished_plans();

 private:
  std::optional<Lease> lease_to_join(const Claim& claim);
  std::vector<Lease> held(const std::vector<std::string>& owners, const SeedRange& seeds);
  bool is_open(const Lease& lease, std::uint32_t part);

  Ledger& ledger_;
  Database& database_;
};

}  // namespace drop7
