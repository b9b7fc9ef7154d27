#pragma once

// Fits a survival network to corpora, with the value network's weights, gradient and optimiser. Any
// number of threads trains the same network.

#include <filesystem>
#include <functional>
#include <vector>

#include "nnue/network_file.h"
#include "train/corpus/audit.h"
#include "train/survival/loss.h"

namespace drop7 {

struct Corpus {
  CorpusHeader header;
  CorpusAudit audit;
  std::vector<GameMoves> training;
  std::vector<GameMoves> validation;
  std::vector<GameMoves> test;
  double share = 0;  // of the samples, relative to the other corpora's; at first, its training rows

  void add(const GameMoves& game);
};

Corpus load_corpus(const std::filesystem::path& path);

struct SurvivalSettings {
  int epochs = 10;  // each draws as many samples as the corpora have training rows
  int batch = 8192;
  double learning_rate = 3e-3;  // at the cycle's peak
  double weight_decay = 0.01;
  int threads = 1;
};

// Called after each epoch, counted from 1.
using OnEpoch = std::function<void(int epoch, const Network& network)>;

// Goes on from `start`, such as an initial_network(kSurvivalShape), and adds to its history. Throws
// UserError if there is nothing to train on.
NetworkFile train_survival(NetworkFile start, const std::vector<Corpus>& corpora,
                           const SurvivalSettings& settings, const OnEpoch& on_epoch = {});

}  // namespace drop7
