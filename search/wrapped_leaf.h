// Leaves that are made from other leaves.
#pragma once

#include <memory>

#include "search/leaf.h"
#include "search/parameter.h"
#include "search/spec.h"

namespace drop7 {

// Another leaf's values, taken for those of one-ply play and with no predicted errors.
struct WrappedLeaf : Leaf {
  explicit WrappedLeaf(std::shared_ptr<const Leaf> leaf) : inner(std::move(leaf)) {}

  void evaluate(std::span<const Position> positions, std::span<double> values) const override {
    inner->evaluate(positions, values);
  }
  bool samples_its_boards() const override { return inner->samples_its_boards(); }
  bool reads_next_disc() const override { return inner->reads_next_disc(); }
  bool estimates_points_to_come() const override { return inner->estimates_points_to_come(); }

  std::shared_ptr<const Leaf> inner;
};

// The model's share.
inline Parameter blend_parameter() { return {"blend", 0, 1}; }

// (1 - share) × fair + share × model, under the model's name. At 0 it is the fair leaf itself, and
// `model.leaf` may be null.
LoadedLeaf blend(const LoadedLeaf& fair, LoadedLeaf model, double share);

}  // namespace drop7
