#include "play/ledger/claims.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "base/runtime/progress.h"

namespace drop7 {
namespace {

// `preregistration` is null until the part is opened.
constexpr const char* kClaimTable = R"(CREATE TABLE IF NOT EXISTS claims (
  lease INTEGER NOT NULL, part INTEGER NOT NULL, folder TEXT NOT NULL, preregistration TEXT,
  PRIMARY KEY (lease, part)))";

std::vector<std::string> reasons_from(const std::vector<Lease>& earlier) {
  constexpr std::size_t kMostNamed = 3;
  std::vector<std::string> reasons;
  for (std::size_t i = 0; i < std::min(earlier.size(), kMostNamed); ++i) {
    const Lease& lease = earlier[i];
    reasons.push_back(
        lease.state == "reserved"
            ? fmt::format(
                  "{} is reserved for {}, by lease {}; a screen's block needs --role screen",
                  to_text(lease.seeds), lease.role, lease.id)
            : fmt::format("{} was read before, by {} lease {}", to_text(lease.seeds), lease.role,
                          lease.id));
  }
  if (earlier.size() > kMostNamed)
    reasons.push_back(fmt::format("and by {} more: see drop7 seeds", earlier.size() - kMostNamed));
  return reasons;
}

}  // namespace

Claims::Claims(Ledger& ledger) : ledger_(ledger), database_(ledger.database()) {}

Lease Claims::reserve(const Claim& claim) {
  Lease lease;
  database_.transaction([&] {
    database_.query(kClaimTable);
    LeaseRequest request = claim.request;
    if (request.owner.empty()) {
      std::random_device entropy;
      request.owner = fmt::format("{}:{:08x}{:08x}", claim.key, entropy(), entropy());
    }
    const std::optional<Lease> joined = lease_to_join(claim);
    lease = joined ? *joined : ledger_.reserve(request);
    database_.query("INSERT OR IGNORE INTO claims VALUES (?, ?, ?, NULL)",
                    {lease.id, std::int64_t{claim.part}, request.purpose});
  });
  if (lease.purpose != claim.request.purpose)
    note("This shard shares its block with those in " + lease.purpose);
  return lease;
}

std::optional<Lease> Claims::lease_to_join(const Claim& claim) {
  const LeaseRequest& request = claim.request;
  if (!request.owner.empty()) {
    const std::vector<Lease> own = held({request.owner}, request.seeds.value());
    return own.empty() ? std::nullopt : std::optional(own.back());
  }
  std::optional<Lease> chosen;
  bool chosen_is_here = false;
  for (const Lease& lease : ledger_.leases_of(claim.key)) {
    const auto claims = [&](const std::string& condition,
                            std::vector<Database::Argument> arguments) {
      arguments.emplace_back(lease.id);
      return database_.query_number(
                 "SELECT count(*) FROM claims WHERE " + condition + " AND lease = ?", arguments) !=
             0;
    };
    const bool here = lease.purpose == request.purpose || claims("folder = ?", {request.purpose});
    const bool anothers =
        claims("part = ? AND folder != ?", {std::int64_t{claim.part}, request.purpose});
    const bool spent = lease.state == "closed" ||
                       (claim.is_shard ? is_open(lease, claim.part) : lease.state == "open");
    if (spent || (!here && (anothers || chosen_is_here))) continue;
    chosen = lease;
    chosen_is_here = here;
  }
  return chosen;
}

std::vector<std::string> Claims::open(const Lease& lease, const Claim& claim,
                                      const std::string& preregistration) {
  std::vector<std::string> reasons;
  database_.transaction([&] {
    reasons = reasons_from(ledger_.open(lease));
    if (is_open(lease, claim.part))
      reasons.push_back(fmt::format(
          "this part of lease {} was played before, in a folder that is gone or elsewhere",
          lease.id));
    database_.query("INSERT OR REPLACE INTO claims VALUES (?, ?, ?, ?)",
                    {lease.id, std::int64_t{claim.part}, claim.request.purpose, preregistration});
  });
  return reasons;
}

std::vector<std::string> Claims::admit(const std::vector<std::string>& owners,
                                       const SeedRange& seeds, const std::string& folder) {
  std::vector<std::string> reasons;
  database_.transaction([&] {
    std::vector<Lease> own = held(owners, seeds);
    if (own.empty()) own.push_back(ledger_.reserve({"screen", folder, seeds, 0, {}, owners.at(0)}));
    std::vector<Lease> earlier = ledger_.open(own.back());
    // The run's other shards are no rivals, and a reservation counts only before a block is opened.
    std::erase_if(earlier, [&](const Lease& other) {
      return std::ranges::count(own, other.id, &Lease::id) != 0 ||
             (other.state == "reserved" && other.id > own.back().id);
    });
    reasons = reasons_from(earlier);
  });
  return reasons;
}

void Claims::close(const std::vector<std::string>& owners, const SeedRange& seeds) {
  for (const Lease& lease : held(owners, seeds)) ledger_.close(lease);
}

std::vector<std::string> Claims::unfinished_plans() {
  std::vector<std::string> plans;
  if (database_.query_number("SELECT count(*) FROM sqlite_master WHERE name = 'claims'") == 0)
    return plans;
  for (const Database::Row& row :
       database_.query("SELECT max(preregistration) FROM claims JOIN leases ON id = lease WHERE "
                       "state = 'open' AND preregistration NOT NULL GROUP BY lease")) {
    plans.push_back(row[0]);
  }
  return plans;
}

// The latest lease of each owner on those seeds.
std::vector<Lease> Claims::held(const std::vector<std::string>& owners, const SeedRange& seeds) {
  std::vector<Lease> found;
  for (const std::string& owner : owners) {
    std::vector<Lease> leases = ledger_.leases_of(owner);
    std::erase_if(leases,
                  [&](const Lease& lease) { return lease.owner != owner || lease.seeds != seeds; });
    if (!leases.empty()) found.push_back(leases.back());
  }
  return found;
}

bool Claims::is_open(const Lease& lease, std::uint32_t part) {
  return database_.query_number(
             "SELECT count(*) FROM claims WHERE lease = ? AND part = ? AND preregistration NOT "
             "NULL",
             {lease.id, std::int64_t{part}}) != 0;
}

}  // namespace drop7
