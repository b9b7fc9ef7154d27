#include "tools/cli/facts.h"

#include <utility>

#include "base/text/text.h"
#include "tools/cli/shared_options.h"

namespace drop7 {
namespace {

std::vector<std::string> lines_of(const Node& value) {
  if (value.kind() == Node::Kind::kBoolean) return {value.boolean() ? "yes" : "no"};
  if (value.kind() == Node::Kind::kInteger) return {with_commas(value.real())};
  if (value.kind() == Node::Kind::kText) return {value.text()};
  std::vector<std::string> lines;
  for (const Node& item : value.items()) lines.push_back(item.text());
  if (lines.empty()) lines.emplace_back("none recorded");
  return lines;
}

}  // namespace

Node seed_list(std::span<const SeedRange> ranges) {
  Node list = Node::list();
  for (const SeedRange& range : ranges) list.push(to_text(range));
  return list;
}

void print_facts(const Node& facts, const std::string& format) {
  std::vector<std::vector<std::string>> rows;
  for (const Node& fact : facts.members()) {
    std::string key = fact.key();
    for (const std::string& line : lines_of(fact)) rows.push_back({std::exchange(key, ""), line});
  }
  print(format == "json" ? to_json(facts) : text_table(rows, "ll"));
}

}  // namespace drop7
