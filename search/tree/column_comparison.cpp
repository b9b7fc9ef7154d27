#include "search/tree/column_comparison.h"

#include <algorithm>
#include <cmath>

#include "search/root.h"

namespace drop7 {
namespace {

// Seven equally likely errors, with mean 0, variance 1 and the gains' heavy tails.
constexpr std::array<float, 7> kErrorLevels = {-1.7F, -0.71F, -0.32F, 0, 0.32F, 0.71F, 1.7F};

// Over these draws, any two columns take every pair of levels once.
constexpr int kDraws = 49;
constexpr auto kErrorDraws = [] {
  std::array<std::array<float, kDraws>, kColumns> draws{};
  for (int column = 0; column < kColumns; ++column) {
    for (int draw = 0; draw < kDraws; ++draw)
      draws[column][draw] = kErrorLevels[(draw + column * (draw / 7 + column)) % 7];
  }
  return draws;
}();

// (1 + x / 8)^-8, which is like e^-x with a heavier tail.
double falling(double x) {
  double share = 1 / (1 + x / 8);
  for (int i = 0; i < 3; ++i) share *= share;
  return share;
}

// The expanded boards that have one `group` part, whose variance is `share`.
struct Group {
  double share;
  int boards;
  double z_sum;

  // Given the common part, the boards' mean z has the variance spread / boards.
  double spread(const TreeSettings& settings) const {
    return boards * share + (1 - settings.choice_share - share);
  }
};

// Credits the boards that are not expanded with the posterior means of their shared parts:
//
//   common = sum(z_sum / spread) / (1 / choice_share + sum(boards / spread)), over the groups
//   group  = (z_sum - boards × common) × share / spread
//   value  = known + unexpanded_sd × (common + group)
ColumnComparison with_posterior_means(const ColumnEstimates& estimates,
                                      const TreeSettings& settings) {
  Group quiet{settings.quiet_share, 0, 0};
  const auto group_of = [&](const ColumnEstimate& estimate) {
    return estimate.quiet ? quiet : Group{settings.move_share, estimate.expanded, estimate.z_sum};
  };
  double evidence = 0;
  double precision = 1 / settings.choice_share;
  const auto learn_from = [&](const Group& group) {
    evidence += group.z_sum / group.spread(settings);
    precision += group.boards / group.spread(settings);
  };
  for (const ColumnEstimate& estimate : estimates) {
    if (!estimate.plays || estimate.expanded == 0) continue;
    if (!estimate.quiet) {
      learn_from(group_of(estimate));
      continue;
    }
    quiet.boards += estimate.expanded;
    quiet.z_sum += estimate.z_sum;
  }
  learn_from(quiet);
  const double common = evidence / precision;

  ColumnComparison comparison;
  for (const int column : kColumnOrder) {
    const ColumnEstimate& estimate = estimates[column];
    if (!estimate.plays) continue;
    const Group group = group_of(estimate);
    const double of_group = group.boards == 0 ? 0
                                              : (group.z_sum - group.boards * common) *
                                                    group.share / group.spread(settings);
    comparison.values[column] = estimate.known + estimate.unexpanded_sd * (common + of_group);
    if (comparison.leader == kNoColumn ||
        comparison.values[column] > comparison.values[comparison.leader])
      comparison.leader = column;
  }
  return comparison;
}

double variance_of(const ColumnEstimate& estimate, const TreeSettings& settings) {
  return estimate.search_variance + estimate.sampling_variance +
         settings.least_error * settings.least_error;
}

// Calls visit(column, odds, deviation) for each column but the leader. `deviation` is the standard
// deviation of their difference, and odds = falling(decay × lag / deviation) is the rival's chance
// of being the best, relative to the leader's.
template <class Visit>
void for_each_rival(const ColumnEstimates& estimates, const ColumnComparison& comparison,
                    const TreeSettings& settings, double decay, const Visit& visit) {
  const double leaders = variance_of(estimates[comparison.leader], settings);
  for (int column = 0; column < kColumns; ++column) {
    if (!estimates[column].plays || column == comparison.leader) continue;
    const double deviation = std::sqrt(leaders + variance_of(estimates[column], settings));
    const double lag = comparison.values[comparison.leader] - comparison.values[column];
    visit(column, falling(decay * lag / deviation), deviation);
  }
}

void find_most_promising(const ColumnEstimates& estimates,
                         const std::array<double, kColumns>& weights,
                         ColumnComparison& comparison) {
  for (const int column : kColumnOrder) {
    const double benefit = weights[column] * estimates[column].benefit;
    if (benefit > comparison.benefit) {
      comparison.benefit = benefit;
      comparison.most_promising = column;
    }
  }
}

}  // namespace

double gain_from_errors(const ColumnEstimates& estimates, const ColumnComparison& comparison,
                        const std::array<double, kColumns>& deviations) {
  const int leader = comparison.leader;
  const auto error_of = [&](int column, int draw) {
    return static_cast<float>(deviations[column]) * kErrorDraws[column][draw];
  };
  std::array<float, kDraws> leads{};
  bool is_close = false;
  for (int column = 0; column < kColumns; ++column) {
    if (!estimates[column].plays || column == leader) continue;
    const auto lag = static_cast<float>(comparison.values[leader] - comparison.values[column]);
    if (lag >= kErrorLevels.back() * (deviations[leader] + deviations[column])) continue;
    is_close = true;
    for (int draw = 0; draw < kDraws; ++draw)
      leads[draw] = std::max(leads[draw], error_of(column, draw) - error_of(leader, draw) - lag);
  }
  if (!is_close) return 0;
  float sum = 0;
  for (const float lead : leads) sum += lead;
  return sum / kDraws;
}

ColumnComparison compare_at_root(const ColumnEstimates& estimates, const TreeSettings& settings) {
  ColumnComparison comparison = with_posterior_means(estimates, settings);
  // Removing variance from a difference gains in proportion to that difference's density at a tie,
  // which is taken to be odds / deviation. The leader is in every difference, so it gets the sum.
  std::array<double, kColumns> densities{};
  for_each_rival(estimates, comparison, settings, settings.root_decay,
                 [&](int column, double odds, double deviation) {
                   densities[column] = odds / deviation;
                   densities[comparison.leader] += odds / deviation;
                 });
  find_most_promising(estimates, densities, comparison);
  return comparison;
}

ColumnComparison compare_below_root(const ColumnEstimates& estimates,
                                    const TreeSettings& settings) {
  ColumnComparison comparison = with_posterior_means(estimates, settings);
  // A column moves the value in proportion to its chance of being the best, odds / all_odds. So its
  // variance and its benefit count with the square of that chance.
  std::array<double, kColumns> weights{};
  double all_odds = weights[comparison.leader] = 1;
  for_each_rival(
      estimates, comparison, settings, settings.inner_decay,
      [&](int column, double odds, double /*deviation*/) { all_odds += weights[column] = odds; });
  std::array<double, kColumns> search_sds{};
  std::array<double, kColumns> sampling_sds{};
  for (int column = 0; column < kColumns; ++column) {
    const double chance = weights[column] / all_odds;
    weights[column] = chance * chance;
    comparison.variance += weights[column] * variance_of(estimates[column], settings);
    if (settings.optimism != 0)
      search_sds[column] = std::sqrt(settings.optimism * estimates[column].search_variance);
    if (estimates[column].sampling_variance != 0)
      sampling_sds[column] = std::sqrt(estimates[column].sampling_variance);
  }
  find_most_promising(estimates, weights, comparison);
  // The greatest value is too low by what search would find, and too high by the samples' luck.
  comparison.value =
      comparison.values[comparison.leader] +
      (settings.optimism != 0 ? gain_from_errors(estimates, comparison, search_sds) : 0) -
      gain_from_errors(estimates, comparison, sampling_sds);
  return comparison;
}

}  // namespace drop7
