// The lines of D7P, as both sides write and read them.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "search/policy.h"

namespace drop7 {

constexpr std::size_t kLongestD7pLine = 65'536;

// In lower case, without a byte-order mark or a line end.
std::vector<std::string> d7p_words(std::string_view line);

std::string position_line(const Position& position);
// Takes the words of a `position` line. Throws UserError.
Position read_position(const std::vector<std::string>& words);

// The `info` lines and the `bestmove` line that answer `go`.
std::string decision_lines(const Decision& decision);
// Adds what one such line says to `decision`, and returns true if it was the `bestmove`. A move
// that is no column at all becomes kNoColumn. Any other line is passed over.
bool read_decision_line(std::string_view line, Decision& decision);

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
