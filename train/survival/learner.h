// Fits a survival network to corpora. A row counts as a move. Any number of threads trains the same
// network, stopped and resumed or not.
#pragma once

#include "nnue/network_file.h"
#include "train/learner.h"
#include "train/survival/gradient.h"
#include "train/survival/loss.h"
#include "train/survival/rows.h"

namespace drop7 {

struct SurvivalSettings {
  int epochs = 10;  // each draws as many samples as the corpora have training rows
  int batch = 8192;
  double learning_rate = 3e-3;  // at the cycle's peak
  double weight_decay = 0.01;
};

// Called after each epoch, counted from 1.
using OnEpoch = std::function<void(int epoch, const SurvivalNetwork& network)>;

// The rows in all of the epochs. Throws UserError if there is nothing to train on.
std::uint64_t planned_rows(const std::vector<Corpus>& corpora, const SurvivalSettings& settings);

// The corpora must outlive it. Starts from the network in `init_from`, or afresh if that is empty.
// Throws UserError.
std::unique_ptr<Learner> make_survival_learner(const std::vector<Corpus>& corpora,
                                               const SurvivalSettings& settings,
                                               const fs::path& init_from = {},
                                               OnEpoch on_epoch = {});

}  // namespace drop7
