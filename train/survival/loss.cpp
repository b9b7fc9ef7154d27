#include "train/survival/loss.h"

#include <algorithm>
#include <cmath>
#include <valarray>

#include "base/runtime/parallel.h"
#include "drop7/exponential.h"

namespace drop7 {
namespace {

double probability(double log_odds) { return 1 / (1 + exponential(-log_odds)); }

struct Label {
  double weight = 0;  // in the loss; 0 if unknown
  float value = 0;
};

Label label_of(const CorpusRow& row, int output) {
  if (output < kHorizons) {
    const bool survived = row.rises_left > output;
    return {survived || !row.censored ? 1.0 / kHorizons : 0, survived ? 1.0F : 0.0F};
  }
  if (output == kLifetimeOutput) {
    return {row.censored ? 0 : 0.5, static_cast<float>(std::log(1.0 + row.moves_left))};
  }
  return {0.125, static_cast<float>(output == kClearsOutput ? row.cleared : row.revealed)};
}

// Sums over rows, in one array so that threads' shares add up easily.
enum Sum { kAllRows, kLoss, kCount, kX, kY, kXx, kXy, kYy, kFirstBin };
enum BinSum { kBinRows, kBinPredicted, kBinObserved, kBinSums };
constexpr int kBins = 10;
constexpr int bin_at(int horizon, int bin) {
  return kFirstBin + (horizon * kBins + bin) * kBinSums;
}
using Sums = std::valarray<double>;

void add_row(const Outputs& outputs, const CorpusRow& row, Sums& sums) {
  sums[kAllRows] += 1;
  sums[kLoss] += survival_loss(outputs, row);
  if (const Label lifetime = label_of(row, kLifetimeOutput); lifetime.weight != 0) {
    const double x = outputs[kLifetimeOutput];
    const double y = lifetime.value;
    sums[std::slice(kCount, 6, 1)] += Sums{1, x, y, x * x, x * y, y * y};
  }
  for (int horizon = 0; horizon < kHorizons; ++horizon) {
    // A game that was stopped too soon is left out even if it lasted, or only survivors would
    // count.
    if (row.censored && row.moves_left < (horizon + 1) * kMovesPerRise) continue;
    const double predicted = probability(outputs[horizon]);
    const int at = bin_at(horizon, std::min(static_cast<int>(predicted * kBins), kBins - 1));
    sums[at + kBinRows] += 1;
    sums[at + kBinPredicted] += predicted;
    sums[at + kBinObserved] += label_of(row, horizon).value;
  }
}

Calibration calibration_of(const Sums& sums, int horizon) {
  Calibration total;
  for (int bin = 0; bin < kBins; ++bin) {
    const int at = bin_at(horizon, bin);
    total.rows += sums[at + kBinRows];
    total.predicted += sums[at + kBinPredicted];
    total.observed += sums[at + kBinObserved];
    total.error += std::abs(sums[at + kBinPredicted] - sums[at + kBinObserved]);
  }
  const double rows = std::max(total.rows, 1.0);
  return {total.rows, total.predicted / rows, total.observed / rows, total.error / rows};
}

}  // namespace

double survival_loss(const Outputs& outputs, const CorpusRow& row) {
  double loss = 0;
  for (int k = 0; k < kSurvivalOutputs; ++k) {
    const Label label = label_of(row, k);
    const double gap = std::abs(outputs[k] - label.value);
    const double smooth_l1 = gap < 1 ? gap * gap / 2 : gap - 0.5;
    const double right_odds = label.value == 1 ? outputs[k] : -outputs[k];
    loss += label.weight * (k < kHorizons ? -std::log(probability(right_odds)) : smooth_l1);
  }
  return loss;
}

Outputs survival_loss_slopes(const Outputs& outputs, const CorpusRow& row) {
  Outputs slopes{};
  for (int k = 0; k < kSurvivalOutputs; ++k) {
    const Label label = label_of(row, k);
    const double gap = (k < kHorizons ? probability(outputs[k]) : outputs[k]) - label.value;
    slopes[k] = static_cast<float>(label.weight * std::clamp(gap, -1.0, 1.0));
  }
  return slopes;
}

SurvivalFit measure_fit(const SurvivalNetwork& network, std::span<const SavedGame> games,
                        int threads) {
  constexpr std::size_t kShares = 128;
  std::vector<Sums> shares(kShares, Sums(bin_at(kHorizons, 0)));
  parallel_for(threads, kShares, [&](std::uint64_t share) {
    std::vector<CorpusRow> rows;
    Activations activations;
    for (std::size_t game = share; game < games.size(); game += kShares, rows.clear()) {
      append_rows(games[game], rows);
      for (const CorpusRow& row : rows) {
        trace_survival(network, row.position, activations);
        add_row(activations.outputs, row, shares[share]);
      }
    }
  });
  Sums sums(bin_at(kHorizons, 0));
  for (const Sums& share : shares) sums += share;

  SurvivalFit fit;
  fit.rows = static_cast<std::uint64_t>(sums[kAllRows]);
  fit.loss = sums[kLoss] / std::max(sums[kAllRows], 1.0);
  const double spread = (sums[kCount] * sums[kXx] - sums[kX] * sums[kX]) *
                        (sums[kCount] * sums[kYy] - sums[kY] * sums[kY]);
  if (spread > 0)
    fit.correlation = (sums[kCount] * sums[kXy] - sums[kX] * sums[kY]) / std::sqrt(spread);
  for (int horizon = 0; horizon < kHorizons; ++horizon)
    fit.horizons[horizon] = calibration_of(sums, horizon);
  return fit;
}

}  // namespace drop7
