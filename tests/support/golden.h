#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace drop7::testing {

// A path in the checkout, like "tests/golden/moves.csv".
std::filesystem::path source_path(const std::filesystem::path& relative);

// The rows of a file in tests/golden, each by column name. Never empty.
using GoldenRow = std::map<std::string, std::string>;
std::vector<GoldenRow> golden_rows(const std::string& file);

}  // namespace drop7::testing
