#include "search/d7p/protocol.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/text.h"
#include "drop7/error.h"
#include "drop7/typed.h"

namespace drop7 {
namespace {

constexpr std::uint64_t kDeepestReport = 1000;
constexpr std::uint64_t kMostReportedWork = std::uint64_t{1} << 40;

std::string_view word_after(const std::vector<std::string>& words, std::string_view key) {
  const auto found = std::ranges::find(words, key);
  if (std::distance(found, words.end()) < 2) return {};
  return found[1];
}

std::optional<std::uint64_t> count_after(const std::vector<std::string>& words,
                                         std::string_view key, std::uint64_t most) {
  const auto count = parse_unsigned(word_after(words, key));
  return count && *count <= most ? count : std::nullopt;
}

}  // namespace

std::vector<std::string> d7p_words(std::string_view line) {
  if (line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);
  return split(to_lower(trim(line)));
}

std::string position_line(const Position& position) {
  return fmt::format("position board {} next {} rise {}\n", to_text(position.board),
                     position.next_disc, position.moves_until_rise);
}

Position read_position(const std::vector<std::string>& words) {
  const bool opening = words.size() == 6 && std::ranges::count(words, "startpos") == 1;
  // A board may take several words.
  const auto named = std::ranges::find(words, "board");
  const std::vector<std::string> board(
      named + (named != words.end() ? 1 : 0),
      std::find_if(named, words.end(),
                   [](const std::string& word) { return word == "next" || word == "rise"; }));
  const bool given = !board.empty() && words.size() == 6 + board.size();
  const std::string_view next_disc = word_after(words, "next");
  const std::string_view rise = word_after(words, "rise");
  if ((!opening && !given) || next_disc.empty() || rise.empty()) {
    throw UserError(
        "write `position startpos next N rise R` or `position board <49 digits> next N rise R`");
  }
  return typed_position(opening ? to_text(opening_position().board) : join(board, " "), next_disc,
                        rise);
}

std::string decision_lines(const Decision& decision) {
  if (decision.column == kNoColumn) return "bestmove none\n";
  std::string lines = fmt::format("info depth {} work {}\n", decision.depth, decision.work);
  for (int column = 0; column < kColumns; ++column) {
    if (const auto& value = decision.values[column]) {
      lines += fmt::format("info column {} value {}\n", column, *value);
    }
  }
  return lines + fmt::format("bestmove {}\n", decision.column);
}

bool read_decision_line(std::string_view line, Decision& decision) {
  const std::vector<std::string> words = d7p_words(line);
  if (words.empty()) return false;
  if (words[0] == "bestmove") {
    const auto column = count_after(words, "bestmove", kColumns - 1);
    decision.column = column ? static_cast<int>(*column) : kNoColumn;
    return true;
  }
  if (words[0] != "info") return false;
  decision.depth =
      static_cast<int>(count_after(words, "depth", kDeepestReport).value_or(decision.depth));
  decision.work = count_after(words, "work", kMostReportedWork).value_or(decision.work);
  if (const auto column = count_after(words, "column", kColumns - 1)) {
    decision.values[*column] = parse_real(word_after(words, "value"));
  }
  return false;
}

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
