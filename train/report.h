// Pages of training runs, from their logs alone. Both throw UserError.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace drop7 {

std::string training_report(const std::filesystem::path& folder);

// Their curves together, labelled by the settings that differ.
std::string training_comparison(const std::vector<std::filesystem::path>& folders);

}  // namespace drop7
