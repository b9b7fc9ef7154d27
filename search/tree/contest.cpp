#include "search/tree/contest.h"

#include <algorithm>
#include <cmath>

#include "search/root.h"

namespace drop7 {
namespace {

// Seven equally likely errors, with mean 0, variance 1 and the gains' heavy tails.
constexpr std::array<float, 7> kErrorLevels = {-1.7F, -0.71F, -0.32F, 0, 0.32F, 0.71F, 1.7F};

// In these any two columns take every pair of levels once.
constexpr int kDraws = 49;
constexpr auto kErrorDraws = [] {
  std::array<std::array<float, kDraws>, kColumns> draws{};
  for (int column = 0; column < kColumns; ++column) {
    for (int draw = 0; draw < kDraws; ++draw)
      draws[column][draw] = kErrorLevels[(draw + column * (draw / 7 + column)) % 7];
  }
  return draws;
}();

// Like e^-x, with a heavier tail.
double falling(double x) {
  double share = 1 / (1 + x / 8);
  for (int i = 0; i < 3; ++i) share *= share;
  return share;
}

// Expanded boards whose gains share a part.
struct Group {
  double share;
  int boards;
  double surprise;

  // Of the boards' mean surprise about the part that all the columns share, times their number.
  double spread(const TreeSettings& settings) const {
    return boards * share + (1 - settings.choice_share - share);
  }
};

// Gives the boards that are not expanded the gain that their relatives make likely.
Contest valued(const Contenders& contenders, const TreeSettings& settings) {
  Group quiet{settings.quiet_share, 0, 0};
  const auto group_of = [&](const Contender& contender) {
    return contender.quiet ? quiet
                           : Group{settings.move_share, contender.expanded, contender.surprise};
  };
  double evidence = 0;
  double precision = 1 / settings.choice_share;
  const auto learn_from = [&](const Group& group) {
    evidence += group.surprise / group.spread(settings);
    precision += group.boards / group.spread(settings);
  };
  for (const Contender& contender : contenders) {
    if (!contender.plays || contender.expanded == 0) continue;
    if (!contender.quiet) {
      learn_from(group_of(contender));
      continue;
    }
    quiet.boards += contender.expanded;
    quiet.surprise += contender.surprise;
  }
  learn_from(quiet);
  const double common = evidence / precision;

  Contest contest;
  for (const int column : kColumnOrder) {
    const Contender& contender = contenders[column];
    if (!contender.plays) continue;
    const Group group = group_of(contender);
    const double own = group.boards == 0 ? 0
                                         : (group.surprise - group.boards * common) * group.share /
                                               group.spread(settings);
    contest.values[column] = contender.known + contender.unseen * (common + own);
    if (contest.leader == kNoColumn || contest.values[column] > contest.values[contest.leader])
      contest.leader = column;
  }
  return contest;
}

double variance_of(const Contender& contender, const TreeSettings& settings) {
  return contender.doubt + contender.noise + settings.least_error * settings.least_error;
}

// Calls visit(column, its odds against the leader, the standard deviation of their difference).
template <class Visit>
void for_each_rival(const Contenders& contenders, const Contest& contest,
                    const TreeSettings& settings, double decay, const Visit& visit) {
  const double leaders = variance_of(contenders[contest.leader], settings);
  for (int column = 0; column < kColumns; ++column) {
    if (!contenders[column].plays || column == contest.leader) continue;
    const double deviation = std::sqrt(leaders + variance_of(contenders[column], settings));
    const double lag = contest.values[contest.leader] - contest.values[column];
    visit(column, falling(decay * lag / deviation), deviation);
  }
}

void find_most_promising(const Contenders& contenders, const std::array<double, kColumns>& weights,
                         Contest& contest) {
  for (const int column : kColumnOrder) {
    const double benefit = weights[column] * contenders[column].benefit;
    if (benefit > contest.benefit) {
      contest.benefit = benefit;
      contest.most_promising = column;
    }
  }
}

}  // namespace

double gain_from_errors(const Contenders& contenders, const Contest& contest,
                        const std::array<double, kColumns>& deviations) {
  const int leader = contest.leader;
  const auto error_of = [&](int column, int draw) {
    return static_cast<float>(deviations[column]) * kErrorDraws[column][draw];
  };
  std::array<float, kDraws> leads{};
  bool contested = false;
  for (int column = 0; column < kColumns; ++column) {
    if (!contenders[column].plays || column == leader) continue;
    const auto lag = static_cast<float>(contest.values[leader] - contest.values[column]);
    if (lag >= kErrorLevels.back() * (deviations[leader] + deviations[column])) continue;
    contested = true;
    for (int draw = 0; draw < kDraws; ++draw)
      leads[draw] = std::max(leads[draw], error_of(column, draw) - error_of(leader, draw) - lag);
  }
  if (!contested) return 0;
  float sum = 0;
  for (const float lead : leads) sum += lead;
  return sum / kDraws;
}

Contest root_contest(const Contenders& contenders, const TreeSettings& settings) {
  Contest contest = valued(contenders, settings);
  // Taking variance from a difference gains in proportion to its density at a tie.
  std::array<double, kColumns> densities{};
  for_each_rival(contenders, contest, settings, settings.root_decay,
                 [&](int column, double odds, double deviation) {
                   densities[column] = odds / deviation;
                   densities[contest.leader] += odds / deviation;
                 });
  find_most_promising(contenders, densities, contest);
  return contest;
}

Contest inner_contest(const Contenders& contenders, const TreeSettings& settings) {
  Contest contest = valued(contenders, settings);
  std::array<double, kColumns> weights{};
  double all_odds = weights[contest.leader] = 1;
  for_each_rival(
      contenders, contest, settings, settings.inner_decay,
      [&](int column, double odds, double /*deviation*/) { all_odds += weights[column] = odds; });
  std::array<double, kColumns> doubts{};
  std::array<double, kColumns> noises{};
  for (int column = 0; column < kColumns; ++column) {
    const double chance = weights[column] / all_odds;
    weights[column] = chance * chance;
    contest.variance += weights[column] * variance_of(contenders[column], settings);
    if (settings.optimism != 0)
      doubts[column] = std::sqrt(settings.optimism * contenders[column].doubt);
    if (contenders[column].noise != 0) noises[column] = std::sqrt(contenders[column].noise);
  }
  find_most_promising(contenders, weights, contest);
  // The greatest value is too low by what search would find, and too high by the samples' luck.
  contest.value = contest.values[contest.leader] +
                  (settings.optimism != 0 ? gain_from_errors(contenders, contest, doubts) : 0) -
                  gain_from_errors(contenders, contest, noises);
  return contest;
}

}  // namespace drop7
