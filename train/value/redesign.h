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

}  // namespace drop7
