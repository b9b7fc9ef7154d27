#pragma once

#include <filesystem>

namespace drop7 {

namespace fs = std::filesystem;

}  // namespace drop7
