#pragma once

// The survival network's loss, and how well a network fits held-out games.

#include <array>
#include <optional>
#include <span>

#include "nnue/survival/network.h"
#include "train/corpus/corpus.h"

namespace drop7 {

// The mean cross-entropy of the twelve horizons, plus 0.5 × smooth-L1 on log lifetime, plus 0.25 ×
// the mean smooth-L1 on clears and reveals. What a censored game leaves unknown adds nothing.
double survival_loss(const Outputs& outputs, const CorpusRow& row);
Outputs survival_loss_slopes(const Outputs& outputs, const CorpusRow& row);

struct Calibration {
  double rows = 0;       // whose outcome is known
  double predicted = 0;  // the mean probability of surviving that many rises
  double observed = 0;
  double error = 0;  // the gap between the two within each tenth of probability, averaged over rows
};

struct SurvivalFit {
  std::uint64_t rows = 0;
  double loss = 0;
  std::optional<double> correlation;  // Pearson's, with log(1 + moves left), if both vary
  std::array<Calibration, kHorizons> horizons{};
};

SurvivalFit measure_fit(const SurvivalNetwork& network, std::span<const SavedGame> games,
                        int threads);

}  // namespace drop7
