#include "analysis/regret.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/runtime/gather.h"
#include "base/runtime/progress.h"
#include "ledger/ledger.h"
#include "play/forfeit.h"

namespace drop7 {
namespace {

constexpr const char* kSuiteOwners = "suite:";

std::string owner_for(const Suite& suite) { return kSuiteOwners + suite.sha256; }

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

void record_tuning_on(const Suite& suite, const std::filesystem::path& ledger,
                      const std::string& purpose) {
  Ledger(ledger).take(
      {"tuning", purpose + " on " + suite.name, suite.seeds(), 0, {}, owner_for(suite)});
}

std::vector<std::string> suite_read_before(const Suite& suite, const PolicyInfo& policy,
                                           const std::filesystem::path& ledger) {
  std::vector<std::string> reasons;
  for (const SeedRange& read : policy.seeds_read) {
    if (read.overlaps(suite.seeds()))
      reasons.push_back(fmt::format("{} was trained or tuned on {}, the seeds of the suite's games",
                                    policy.name, to_text(read)));
  }
  try {
    for (const Lease& lease : Ledger(ledger).leases_of(kSuiteOwners)) {
      // New labels do not make the same games fresh.
      if (lease.owner != owner_for(suite) && !lease.seeds.overlaps(suite.seeds())) continue;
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
