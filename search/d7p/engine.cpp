#include "search/d7p/engine.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/text.h"
#include "drop7/error.h"
#include "search/d7p/protocol.h"

namespace drop7 {
namespace {

// The message may quote any bytes, and the other side is owed one line of plain text.
std::string complaint(std::string message) {
  std::ranges::replace_if(
      message, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return fmt::format("info error {}\n", message);
}

}  // namespace

std::optional<std::string> Engine::answer(std::string_view line) {
  const std::vector<std::string> words = d7p_words(line.substr(0, kLongestD7pLine));
  if (words.empty()) return "";
  const std::string& command = words[0];
  if (command == "quit") return std::nullopt;
  if (command == "d7p") return identity();
  if (command == "isready") return "readyok\n";
  if (command == "go") return (words.size() > 1 ? complaint("`go` takes no arguments") : "") + go();
  if (command != "position") {
    return complaint("unknown command " + in_quotes(command) +
                     did_you_mean(command, {"d7p", "isready", "position", "go", "quit"}));
  }
  position_.reset();  // or the next `go` would answer about the position before a bad one
  try {
    position_ = read_position(words);
  } catch (const UserError& error) {
    return complaint(error.what());
  }
  return "";
}

std::string Engine::identity() const {
  const std::string name = policy_.info().name;
  return fmt::format("id name {}\nid family {}\nid public-information true\nd7pok\n", name,
                     name.substr(0, name.find_first_of("-: ")));
}

std::string Engine::go() const {
  if (!position_) return complaint("no position is set") + decision_lines({});
  return decision_lines(policy_.decide(*position_));
}

}  // namespace drop7
