// From a trained value network to one of another design.
#pragma once

#include <string>
#include <vector>

#include "nnue/value/network.h"

namespace drop7 {

// With more width, hidden pairs, inputs or outputs, every value stays the same. With fewer, what
// matters most in play is kept, and the values need training again. Throws UserError for a design
// that is not valid.
ValueNetwork redesigned(ValueNetwork network, NetworkShape shape,
                        const std::vector<std::string>& inputs);

// What each of a value network's units does in play, so that a narrower one can keep the best.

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
