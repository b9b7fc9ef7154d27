#pragma once

#include <filesystem>

namespace drop7 {

// The path itself, unless it is a run's folder: then its frozen best model, or else its final one,
// or its tuned weights. A note says which. Throws UserError if the folder has none.
std::filesystem::path model_file(const std::filesystem::path& path);

}  // namespace drop7
