// `drop7 serve`.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/files/path.h"
#include "search/spec.h"

namespace drop7::web {

struct ServerSettings {
  int port = 7077;
  fs::path leaderboard{};  // empty for the user's own
  std::vector<PolicySpec> policies{};
  std::string round = "gauntlet-02";  // the featured one
  fs::path runs{};                    // may be empty
  bool is_public = false;
  int threads = 1;
};

// Answers until the host asks for a stop. Throws UserError if it cannot start. With `runs`, the
// address has a second line, which holds their token.
void serve(const ServerSettings& settings,
           const std::function<void(const std::string& address)>& on_listening);

}  // namespace drop7::web
