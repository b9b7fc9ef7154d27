#pragma once

// The networks that are installed beside the program: the built-in one, and each that has been.

#include <filesystem>
#include <string>

namespace drop7 {

// The file with that SHA-256, or nothing.
std::filesystem::path shipped_network(const std::string& sha256);

}  // namespace drop7
