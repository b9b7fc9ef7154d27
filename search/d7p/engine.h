#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "search/policy.h"

namespace drop7 {

// Serves a policy over D7P, a line at a time.
class Engine {
 public:
  explicit Engine(const Policy& policy) : policy_(policy) {}

  // The lines to send back, perhaps none. Nothing at all once it is told to quit.
  std::optional<std::string> answer(std::string_view line);

 private:
  std::string identity() const;
  std::string go() const;

  const Policy& policy_;
  std::optional<Position> position_;
};

}  // namespace drop7
