#include "train/run_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/text.h"

namespace drop7 {
namespace {

Node value_node(const std::string& text) {
  if (text == "true") return true;
  if (text.find_first_not_of("0123456789.e+-_") != std::string::npos) return text;
  if (const auto whole = parse_integer(text)) return *whole;
  const auto real = parse_real(text);
  return real ? Node(*real) : Node(text);
}

std::string value_text(const Node& value) {
  switch (value.kind()) {
    case Node::Kind::kBoolean: return value.boolean() ? "true" : "false";
    case Node::Kind::kInteger: return fmt::to_string(value.integer());
    case Node::Kind::kReal: return fmt::to_string(value.real());
    default: return value.text();
  }
}

}  // namespace

Node options_node(const RunOptions& options) {
  Node table = Node::table();
  for (const auto& [name, values] : options) {
    Node list = Node::list();
    for (const std::string& value : values) list.push(value_node(value));
    table.add(name, values.size() == 1 ? value_node(values.front()) : list);
  }
  return table;
}

std::string option_name(std::string_view key) {
  std::string name = to_lower(trim(key));
  std::ranges::replace(name, '_', '-');
  return name;
}

std::vector<std::string> read_option_values(const Node& value) {
  if (value.kind() != Node::Kind::kList) return {value_text(value)};
  std::vector<std::string> values(value.items().size());
  std::ranges::transform(value.items(), values.begin(), value_text);
  return values;
}

RunOptions read_options(const Node& table) {
  RunOptions options;
  for (const Node& member : table.members()) {
    if (!options.emplace(option_name(member.key()), read_option_values(member)).second)
      member.fail(in_quotes(member.key()) + " is set twice");
  }
  return options;
}

std::vector<std::string> option_words(const RunOptions& options) {
  std::vector<std::string> words;
  for (const auto& [name, values] : options) {
    for (const std::string& value : values) {
      if (value.empty()) {
        words.insert(words.end(), {"--" + name, ""});  // "--name=" would take the next word
      } else if (value != "false") {
        words.push_back(value == "true" ? "--" + name : fmt::format("--{}={}", name, value));
      }
    }
  }
  return words;
}

}  // namespace drop7
