#pragma once

#include <string_view>

#include "base/text/document.h"

namespace drop7 {

// Takes clean text (see base/text/text.h). Throws UserError, naming the line.
Node parse_toml(std::string_view text);

}  // namespace drop7
