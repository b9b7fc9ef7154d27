#pragma once

#include <filesystem>
#include <string>

#include "records/result.h"

namespace drop7 {

// Writes the games, the report and the result beside the plan and the opening, enters the run in
// the register, and returns the result as text.
std::string conclude(const Run& run, const std::filesystem::path& folder,
                     const std::filesystem::path& ledger, int threads);

}  // namespace drop7
