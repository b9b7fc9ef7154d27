#pragma once

#include <vector>

#include "drop7/random.h"
#include "search/leaf.h"

namespace drop7 {

// Passes on another leaf's values, and keeps `count` of the boards that it is asked about, each as
// likely as any other. For one thread.
class SamplingLeaf final : public Leaf {
 public:
  SamplingLeaf(int count, bool predicts_errors)
      : count_(count), predicts_errors_(predicts_errors) {}

  void begin_move(const Leaf& trained, std::uint32_t seed) {
    leaf_ = &trained;
    seen_ = 0;
    random_ = Mulberry32(seed);
    kept_.clear();
  }

  void evaluate(std::span<const Position> positions, std::span<double> values) const override {
    leaf_->evaluate(positions, values);
    sample(positions);
  }
  void evaluate_with_errors(std::span<const Position> positions, std::span<double> values,
                            std::span<double> errors) const override {
    leaf_->evaluate_with_errors(positions, values, errors);
    sample(positions);
  }
  bool predicts_errors() const override { return predicts_errors_; }
  bool samples_its_boards() const override { return true; }
  bool reads_next_disc() const override { return false; }
  bool estimates_points_to_come() const override { return true; }

  std::vector<Position> take_with_discs() {
    for (Position& position : kept_) position.next_disc = 1 + below(kDiscs, random_.next());
    return std::move(kept_);
  }

 private:
  void sample(std::span<const Position> positions) const {
    if (count_ == 0) return;
    for (const Position& position : positions) {
      if (seen_++ < count_) {
        kept_.push_back(position);
      } else if (const std::uint32_t place = below(seen_, random_.next()); place < count_) {
        kept_[place] = position;
      }
    }
  }

  const Leaf* leaf_ = nullptr;
  std::uint32_t count_;
  bool predicts_errors_;
  mutable std::uint32_t seen_ = 0;
  mutable Mulberry32 random_{0};
  mutable std::vector<Position> kept_;
};

}  // namespace drop7
