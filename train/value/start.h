// The network that a run begins with, and what its two learners have in common.
#pragma once

#include "train/network/network_learner.h"
#include "train/value/settings.h"

namespace drop7 {

// The one in `init_from`, the built-in one if that is `best`, or a new one if it is empty; in the
// design that the settings ask for. The settings then hold its whole design. Throws UserError.
NetworkFile<ValueNetwork> starting_network(ValueSettings& settings, const fs::path& init_from,
                                           bool needs_error);

class ValueNetworkLearner : public NetworkLearner<ValueNetwork> {
 public:
  std::shared_ptr<const Leaf> leaf() const final;
  Node notes() const override;

 protected:
  ValueNetworkLearner(const ValueSettings& settings, NetworkFile<ValueNetwork> start);

  // The step sizes that rate_ stands for.
  Rates rates() const;
  // The flags that would give its design, for the recipe.
  std::string design_flags() const;

  ValueSettings settings_;
  ValueGradient gradient_;

 private:
  // The steps of the features' rows and of the traits' rows, as multiples of the learning rate.
  std::array<float, 2> step_sizes_;
};

}  // namespace drop7
