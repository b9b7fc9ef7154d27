#pragma once

// What a corpus holds, to be read before anything is trained on it.

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "train/corpus/corpus.h"

namespace drop7 {

class CorpusAudit {
 public:
  // Throws UserError if a move is illegal.
  void add(const SavedGame& game);
  void add(const CorpusAudit& more);

  std::uint64_t rows(Split split) const { return rows_by_split_[static_cast<int>(split)]; }

  // A sentence for each way in which the set is skewed.
  std::vector<std::string> warnings() const;
  // Counts, the spread of the labels and of the boards' fill, and the warnings.
  std::string text() const;

 private:
  using Bands = std::array<std::uint64_t, 5>;

  std::uint64_t games_ = 0;
  std::uint64_t rows_ = 0;
  std::uint64_t censored_rows_ = 0;
  std::array<std::uint64_t, 3> rows_by_split_{};
  Bands by_moves_left_{};
  Bands by_fill_{};
};

}  // namespace drop7
