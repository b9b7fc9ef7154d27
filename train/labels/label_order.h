// The order in which labels are learned: every one once an epoch, well shuffled, in little memory.
//
// An epoch is split into *windows*. Each takes blocks from all over the files, and shuffles their
// labels. The order depends on the files, the window's size and the seed alone.
#pragma once

#include <vector>

#include "train/labels/label_set.h"

namespace drop7 {

class LabelOrder {
 public:
  // The set must outlive this. Throws UserError if it has nothing to learn.
  LabelOrder(const LabelSet& set, std::uint64_t window_labels, std::uint32_t seed);

  void draw(std::span<Label> labels, int threads);

  void write_state(ByteSink& out) const;
  void read_state(ByteSource& in);

 private:
  void load(int threads);

  const LabelSet& set_;
  std::uint64_t windows_;  // in an epoch
  std::uint32_t seed_;
  std::uint64_t window_ = 0;  // counted through the epochs
  std::uint64_t drawn_ = 0;   // from that one
  bool is_loaded_ = false;
  std::vector<Label> labels_;
  std::vector<std::uint32_t> order_;
};

}  // namespace drop7
