// Several files of labels as one: those to learn, and a sample of those that are held out.
#pragma once

#include <deque>
#include <vector>

#include "search/leaf.h"
#include "train/labels/label_file.h"

namespace drop7 {

// The paths, with each folder replaced by its .d7l files in the order of their names. Throws
// UserError for a folder that has none.
std::vector<fs::path> label_files(const std::vector<fs::path>& paths);

// A game that several files hold counts once. It is the same game if it has the same seed and
// labeller, and it is taken from the file with the greatest move cap, or else from the first.
class LabelSet {
 public:
  // Neighbours that are read together.
  static constexpr std::size_t kBlock = 64;

  // Reads each file through, and notes any games that they share. Throws UserError.
  explicit LabelSet(const std::vector<fs::path>& paths);

  std::vector<LabelSummary> summaries() const;
  Node checksums() const;  // of the files, which a run that goes on compares
  std::uint64_t to_learn() const { return tally_.to_learn; }

  std::uint64_t blocks() const { return block_ends_.back(); }
  // Puts a block's labels to learn at the start of `room`, and returns how many. Thread-safe.
  std::size_t read_block(std::uint64_t block, std::span<Label, kBlock> room) const;

  // Evenly spread, and at most 2^18.
  std::size_t held_out() const { return tally_.held_out.size(); }
  // The mean distance from the leaf's value to theirs, in points; nothing if there are none.
  std::optional<double> held_out_error(const Leaf& leaf, int threads) const;

 private:
  struct Tally {
    void add(std::span<const Label> labels);

    std::uint64_t to_learn = 0;
    std::uint64_t all_held_out = 0;
    std::uint64_t stride = 1;
    std::vector<Label> held_out;
  };

  // Fills taken_elsewhere_, and returns how many games it holds.
  std::uint64_t find_shared_games();
  // A block's labels, without those of the games that are taken from another file.
  std::span<Label> read_own(std::uint64_t block, std::span<Label, kBlock> room) const;

  std::deque<LabelFile> files_;
  std::vector<std::vector<SeedRange>> taken_elsewhere_;  // for each file
  std::vector<std::uint64_t> block_ends_;
  Tally tally_;
};

// The order in which labels are learned: every one once an epoch, well shuffled, in little memory.
//
// An epoch is split into *windows*. Each takes blocks from all over the files, and shuffles their
// labels. The order depends on the files, the window's size and the seed alone.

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
