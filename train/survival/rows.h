// Corpora in memory, and the shuffled rows that they give.
#pragma once

#include <vector>

#include "base/files/path.h"
#include "drop7/random.h"
#include "train/corpus/audit.h"

namespace drop7 {

struct Corpus {
  CorpusHeader header;
  CorpusAudit audit;
  std::vector<SavedGame> training;
  std::vector<SavedGame> validation;
  std::vector<SavedGame> test;
  double share = 0;  // of the samples, relative to the other corpora's; at first, its training rows

  void add(const SavedGame& game);
};

Corpus load_corpus(const fs::path& path, int threads = 1);

// Of the corpora that have a share. Throws UserError if there is nothing to train on.
std::uint64_t training_rows(const std::vector<Corpus>& corpora);

// One slice's endless, shuffled supply of one corpus's training rows. The slice takes every
// kBatchSlices-th game, in a new order on each pass, so that only a shuffle buffer of rows is ever
// in memory.
class RowStream {
 public:
  RowStream(const std::vector<SavedGame>& games, std::size_t slice);
  CorpusRow draw(Mulberry32& random);

 private:
  std::vector<const SavedGame*> games_;
  std::size_t unplayed_ = 0;
  std::vector<CorpusRow> shuffle_buffer_;
};

// Draws from the corpora in their shares, and mirrors half of the rows.
class alignas(64) Mixer {
 public:
  Mixer(const std::vector<Corpus>& corpora, int slice);
  CorpusRow draw();

 private:
  Mulberry32 random_;
  std::vector<RowStream> streams_;
  std::vector<double> ends_;
};

}  // namespace drop7
