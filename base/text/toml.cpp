#include "base/text/toml.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "base/text/text.h"

namespace drop7 {
namespace {

// Quotes a huge number. Lowers the case of a `[[header]]`, and of a True or False that is the
// line's whole value. Turns no-break spaces before the first quote into plain ones.
std::string strict_line(std::string line) {
  constexpr std::string_view kQuotes = "\"'";
  constexpr std::string_view kNoBreakSpace = "\u00a0";
  for (std::size_t at = 0; (at = line.find(kNoBreakSpace)) < line.find_first_of(kQuotes);) {
    line.replace(at, kNoBreakSpace.size(), " ");
  }
  const std::string code = to_lower(trim(std::string_view(line).substr(0, line.find('#'))));
  const std::string_view value = trim(std::string_view(code).substr(code.find('=') + 1));
  const bool is_plain = code.find_first_of(kQuotes) == std::string::npos;
  // TOML's own whole numbers end at 2^63.
  if (is_plain && parse_unsigned(value).value_or(0) > INT64_MAX)
    return fmt::format("{}= \"{}\"\n", code.substr(0, code.find('=')), value);
  return is_plain && (code.starts_with('[') || value == "true" || value == "false") ? to_lower(line)
                                                                                    : line;
}

std::string strict_toml(std::string_view text) {
  std::string strict;
  bool in_long_text = false;
  while (!text.empty()) {
    const std::string line(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(line.size());
    strict += in_long_text ? line : strict_line(line);
    for (const char* fence : {R"(""")", "'''"}) {
      if (line.find(fence) != std::string::npos && line.find(fence) == line.rfind(fence))
        in_long_text = !in_long_text;
    }
  }
  return strict;
}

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
    return converted(toml::parse(strict_toml(text)));
  } catch (const toml::parse_error& error) {
    const bool unquoted = error.description().find("parsing value") != std::string_view::npos ||
                          error.description().find("parsing boolean") != std::string_view::npos ||
                          error.description().find("integer") != std::string_view::npos;
    throw UserError(fmt::format("line {}: {}{}", error.source().begin.line, error.description(),
                                unquoted ? " (text goes in quotes)" : ""));
  }
}

}  // namespace drop7
