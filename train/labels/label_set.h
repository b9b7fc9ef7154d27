// Several files of labels as one: those to learn, and a sample of those that are held out.
#pragma once

#include <deque>
#include <vector>

#include "nnue/value/network.h"
#include "train/labels/label_file.h"

namespace drop7 {

class LabelSet {
 public:
  // Neighbours that are read together.
  static constexpr std::size_t kBlock = 64;

  // Reads each file through. Throws UserError.
  explicit LabelSet(const std::vector<fs::path>& paths);

  std::vector<LabelSummary> summaries() const;
  std::uint64_t to_learn() const { return to_learn_; }

  std::uint64_t blocks() const { return block_ends_.back(); }
  // Puts a block's labels to learn at the start of `room`, and returns how many. Thread-safe.
  std::size_t read_block(std::uint64_t block, std::span<Label, kBlock> room) const;

  // Evenly spread, and at most 2^18.
  std::size_t held_out() const { return held_out_.size(); }
  // The mean distance from the network's value to theirs, in points; nothing if there are none.
  std::optional<double> held_out_error(const ValueNetwork& network, int threads) const;

 private:
  void take(const Label& label);

  std::deque<LabelFile> files_;

  std::vector<std::uint64_t> block_ends_;
  std::uint64_t to_learn_ = 0;
  std::uint64_t all_held_out_ = 0;
  std::uint64_t stride_ = 1;
  std::vector<Label> held_out_;
};

}  // namespace drop7
