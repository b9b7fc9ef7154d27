#include "search/parameter.h"

#include <fmt/format.h>

#include "drop7/error.h"

namespace drop7 {

void Parameter::require_within(double value) const {
  if (value >= least && value <= most) return;
  throw UserError(fmt::format("{} must be from {:g} to {:g}, not {}", name, least, most, value));
}

std::string Parameter::range_text() const {
  return fmt::format("{:g} to {:g}{}", least, most, whole ? ", whole" : "");
}

}  // namespace drop7
