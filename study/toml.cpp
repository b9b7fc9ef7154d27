#include "study/toml.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

#include "store/text.h"

namespace drop7 {
namespace {

// Lowers the case of each `[[header]]` line, and of a True or False that is a line's whole value.
std::string strict_toml(std::string_view text) {
  std::string strict;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    const std::string lowered = to_lower(line);
    const std::string_view code = trim(std::string_view(lowered).substr(0, line.find('#')));
    const std::string_view value = trim(code.substr(code.find('=') + 1));
    const bool is_plain = code.find_first_of("\"'") == std::string_view::npos;
    strict += is_plain && (code.starts_with('[') || value == "true" || value == "false")
                  ? std::string_view(lowered)
                  : line;
  }
  return strict;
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
