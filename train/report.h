// Pages of training runs, from their logs alone. Both throw UserError.
#pragma once

#include <string>
#include <vector>

#include "base/files/path.h"

namespace drop7 {

std::string training_report(const fs::path& folder);

// Their curves together, labelled by the settings that differ.
std::string training_comparison(const std::vector<fs::path>& folders);

}  // namespace drop7
