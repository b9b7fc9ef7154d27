#pragma once

#include <string>

namespace drop7 {

// Like "1.0.0 (vector target AVX2)".
std::string version_text();

}  // namespace drop7
