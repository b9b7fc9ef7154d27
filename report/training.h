#pragma once

#include <filesystem>

namespace drop7 {

// Writes report.html in a training run's folder from its progress log, and returns its path. The
// run may still be going. Throws UserError.
std::filesystem::path write_training_report(const std::filesystem::path& folder);

}  // namespace drop7
