#pragma once

#include <optional>

#include "web/server/http.h"

namespace drop7::web {

// The files inside the program: the one page, at each of its addresses, and what it loads.
std::optional<Response> shell_file(const std::string& path);

}  // namespace drop7::web
