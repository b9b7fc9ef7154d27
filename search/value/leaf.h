#pragma once

#include <memory>
#include <utility>

#include "nnue/value/network.h"
#include "search/family.h"

namespace drop7 {

// A value network as a leaf.
class ValueLeaf final : public Leaf {
 public:
  explicit ValueLeaf(std::shared_ptr<const ValueNetwork> network) : network_(std::move(network)) {}

  void evaluate(std::span<const Position> positions, std::span<double> values) const override {
    drop7::evaluate(*network_, positions, values);
  }
  void evaluate_with_errors(std::span<const Position> positions, std::span<double> values,
                            std::span<double> errors) const override {
    if (!predicts_errors()) return Leaf::evaluate_with_errors(positions, values, errors);
    drop7::evaluate(*network_, positions, values, errors);
  }
  bool predicts_errors() const override { return network_->shape().predicts_error; }
  // It learns its errors from the tree search, along with that search's values.
  bool values_search_play() const override { return predicts_errors(); }
  bool reads_next_disc() const override { return false; }
  bool estimates_points_to_come() const override { return true; }

 private:
  std::shared_ptr<const ValueNetwork> network_;
};

// Over the network in `weights`, or the built-in one.
LeafFamily value_family();

}  // namespace drop7
