// What a rollout's trials say.

#include <algorithm>
#include <cmath>

#include "analysis/rollout.h"
#include "play/block.h"
#include "play/game.h"
#include "stats/beta.h"
#include "stats/statistics.h"

namespace drop7 {
namespace {

constexpr std::size_t kBlock = TrialGame::kBlock;
// With fewer, the trials are taken one by one, which overstates the error a little.
constexpr std::size_t kLeastBlocks = 8;

using Values = std::array<std::vector<double>, kColumns>;

// The trials of a block are stratified together, so only blocks are independent.
std::size_t unit_of(std::size_t trial, std::size_t trials) {
  return trials >= kLeastBlocks * kBlock ? trial / kBlock : trial;
}

MeanAndError mean_of_trials(const std::vector<double>& values) {
  std::vector<Loss> grouped;
  grouped.reserve(values.size());
  for (const double value : values)
    grouped.push_back({{}, value, unit_of(grouped.size(), values.size())});
  return mean_loss(grouped);
}

// Scores are whole points, so trials that vary by less than one show only rounding.
bool is_measured(const MeanAndError& figure, std::size_t trials) {
  return trials >= kLeastBlocks * kBlock &&
         figure.standard_error.value_or(0) * std::sqrt(static_cast<double>(trials)) >= 1;
}

// The share of resamples in which each column leads. Those that tie share the lead.
std::array<double, kColumns> chances_of(const Values& values, const std::vector<int>& running) {
  constexpr std::size_t kMostGroups = 256;
  constexpr int kResamples = 2000;
  const std::size_t trials = values[running.front()].size();
  std::vector<std::array<double, kColumns>> groups(
      std::min(unit_of(trials - 1, trials) + 1, kMostGroups));
  for (const int column : running) {
    for (std::size_t i = 0; i < trials; ++i)
      groups[unit_of(i, trials) % kMostGroups][column] += values[column][i];
  }
  Pcg64 random(0);
  std::array<double, kColumns> chances{};
  for (int resample = 0; resample < kResamples; ++resample) {
    std::array<double, kColumns> sums{};
    for (std::size_t draw = 0; draw < groups.size(); ++draw) {
      const auto& group = groups[random.below(groups.size())];
      for (const int column : running) sums[column] += group[column];
    }
    const double greatest =
        sums[std::ranges::max(running, {}, [&](int column) { return sums[column]; })];
    const auto leads = [&](int column) { return sums[column] == greatest; };
    for (const int column : running) {
      if (leads(column))
        chances[column] +=
            1.0 / static_cast<double>(kResamples * std::ranges::count_if(running, leads));
    }
  }
  return chances;
}

}  // namespace

RolloutFigures figures_of(const Trials& trials, double beta, bool fit) {
  const std::size_t most = std::ranges::max(trials, {}, &std::vector<GameRecord>::size).size();
  std::vector<BetaFit> others((most + kBlock - 1) / kBlock);
  BetaFit all;
  for (const auto& column : trials) {
    for (const GameRecord& trial : column) all.add(static_cast<double>(trial.score), trial.luck);
  }
  std::ranges::fill(others, all);
  for (const auto& column : trials) {
    for (const GameRecord& trial : column)
      others[trial.seed / kBlock].add(static_cast<double>(trial.score), trial.luck, -1);
  }

  RolloutFigures figures{{}, kNoColumn, fit ? all.beta(beta) : beta};
  Values values;
  std::vector<int> running;  // best first
  for (const int column : kColumnOrder) {
    for (const GameRecord& trial : trials[column]) {
      values[column].push_back(static_cast<double>(trial.score) -
                               (fit ? others[trial.seed / kBlock].beta(beta) : beta) * trial.luck);
    }
    if (trials[column].size() == most) running.push_back(column);
  }
  std::ranges::stable_sort(running, std::greater(),
                           [&](int column) { return mean_of(values[column]); });
  figures.leader = running.front();

  const std::array<double, kColumns> chances = chances_of(values, running);
  for (int column = 0; column < kColumns; ++column) {
    if (values[column].empty()) continue;
    const MeanAndError behind =
        mean_of_trials(differences_of(values[figures.leader], values[column]));
    figures.columns.push_back(
        {column, values[column].size(), mean_of_trials(values[column]), behind, chances[column]});
    if (running.size() < 2 || column != running[1] || !is_measured(behind, most)) continue;
    const double plain_error = std::hypot(standard_error_of(scores_of(trials[column])),
                                          standard_error_of(scores_of(trials[figures.leader])));
    figures.plain_trials = std::pow(plain_error / behind.standard_error.value_or(1), 2);
  }
  return figures;
}

}  // namespace drop7
