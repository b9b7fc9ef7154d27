// What each of a value network's units does in play, so that a narrower one can keep the best.
#pragma once

#include <vector>

#include "nnue/value/network.h"

namespace drop7 {

// In the network's integers. A *worth* is the mean square of what the value would change by
// without the unit, so only its rank matters.
struct UnitSurvey {
  // What a hidden pair gives, as nearly as a straight line in its centre can say.
  struct Line {
    double slope = 0;
    double constant = 0;
  };

  // All are 0.
  explicit UnitSurvey(const NetworkShape& shape)
      : mean_sums(shape.width),
        product_worth(shape.width),
        pair_lines(shape.pairs),
        pair_worth(shape.pairs) {}

  std::vector<double> mean_sums;      // of the two accumulators, by channel
  std::vector<double> product_worth;  // at the product's first channel
  std::vector<Line> pair_lines;
  std::vector<double> pair_worth;  // beyond its line's
};

// Over a few thousand boards of the network's own play, which belong to no seed. The same on every
// processor.
UnitSurvey survey_units(const ValueNetwork& network);

}  // namespace drop7
