#pragma once

// The networks that are installed beside the program: the built-in one, and each that has been.

#include <string>

#include "base/files/path.h"

namespace drop7 {

// The file with that SHA-256, or nothing.
fs::path shipped_network(const std::string& sha256);

}  // namespace drop7
