#include "analysis/regret.h"

#include <algorithm>

#include "base/runtime/gather.h"
#include "base/runtime/progress.h"
#include "play/forfeit.h"

namespace drop7 {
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

}  // namespace drop7
