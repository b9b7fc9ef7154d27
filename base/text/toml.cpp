
#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "base/text/document.h"

namespace drop7 {
namespace {

// Just past the quoted text that opens at `at`.
std::size_t end_of_text(std::string_view text, std::size_t at) {
  const char quote = text[at];
  const std::string fence(text.substr(at, 3) == std::string(3, quote) ? 3 : 1, quote);
  for (at += fence.size(); at < text.size() && !text.substr(at).starts_with(fence); ++at) {
    if (quote == '"' && text[at] == '\\') ++at;
  }
  return std::min(fence.size() == 1 ? at + 1 : text.find_first_not_of(quote, at), text.size());
}

// The parser recurses once for each part of a dotted key.
void require_short_keys(std::string_view text) {
  constexpr int kMostDots = 16;
  int dots = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '#') {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else if (letter == '"' || letter == '\'') {
      at = end_of_text(text, at) - 1;
    } else if (letter == '\n' || letter == '=' || letter == ',') {
      dots = 0;
    } else if (letter == '.' && ++dots > kMostDots) {
      throw UserError(fmt::format("line {}: a key has too many dotted parts",
                                  1 + std::ranges::count(text.substr(0, at), '\n')));
    }
  }
}

Node converted(const toml::node& source) {
  Node node;
  if (const toml::table* table = source.as_table()) {
    node = Node::table();
    for (const auto& [key, value] : *table) node.add(std::string(key.str()), converted(value));
  } else if (const toml::array* array = source.as_array()) {
    node = Node::list();
    for (const toml::node& item : *array) node.push(converted(item));
  } else if (const auto* text = source.as_string()) {
    node = text->get();
  } else if (const auto* integer = source.as_integer()) {
    node = integer->get();
  } else if (const auto* real = source.as_floating_point()) {
    node = real->get();
  } else if (const auto* boolean = source.as_boolean()) {
    node = boolean->get();
  }
  node.set_line(static_cast<int>(source.source().begin.line));
  if (node.kind() == Node::Kind::kNull) node.fail("a date, inf or nan has no use here");
  return node;
}

}  // namespace

Node parse_toml(std::string_view text) {
  require_short_keys(text);
  try {
    return converted(toml::parse(text));
  } catch (const toml::parse_error& error) {
    const std::string_view reason = error.description();
    const auto says = [&](const char* words) { return reason.find(words) != reason.npos; };
    throw UserError(fmt::format(
        "line {}: {}{}", error.source().begin.line, reason,
        says("parsing boolean") ? " (true and false are in lower case, and text goes in quotes)"
        : says("parsing value") || says("integer") ? " (text, and a number over 2^63, go in quotes)"
                                                   : ""));
  }
}

}  // namespace drop7
