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

std::string option_name(std::string_view key) {
  std::string name = to_lower(trim(key));
  std::ranges::replace(name, '_', '-');
  return name;
}

std::string value_text(const Node& value, const std::string& name) {
  // A document's integer is not ambiguous, as its digits could be.
  if (value.kind() == Node::Kind::kInteger && (name.ends_with("-start") || name.ends_with("-seed")))
    return seed_text(static_cast<std::uint32_t>(value.integer(0, UINT32_MAX)));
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

RunOptions read_options(const Node& table) {
  RunOptions options;
  for (const Node& member : table.members()) {
    const std::string name = option_name(member.key());
    std::vector<std::string> values;
    for (const Node& item :
         member.kind() == Node::Kind::kList ? member.items() : std::vector{member})
      values.push_back(value_text(item, name));
    if (values.empty()) member.fail(in_quotes(member.key()) + " has no value");
    if (!options.emplace(name, std::move(values)).second)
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
      } else {
        words.push_back(fmt::format("--{}={}", name, value));
      }
    }
  }
  return words;
}

}  // namespace drop7
