#include "study/models/variants.h"

#include <fmt/format.h>

#include <cmath>

#include "base/text/fields.h"
#include "screen/records/design.h"

namespace drop7 {

Node with_key(const Node& table, const std::string& key, Node value) {
  Node changed = table;
  int line = table.line();
  if (const Node* old = table.find(key)) {
    changed = table.without(old->key());
    line = old->line();
  }
  if (value.line() == 0) value.set_line(line);
  if (value.kind() != Node::Kind::kNull) changed.add(key, std::move(value));
  return changed;
}

std::vector<Node> listed_values(const Node& value) {
  if (value.kind() != Node::Kind::kList) return {value};
  const std::string key = in_quotes(value.key());
  if (value.items().empty()) value.fail(key + " has no value");
  std::set<std::string> seen;
  for (const Node& item : value.items()) {
    if (!seen.insert(typed_text(item)).second) value.fail(key + " has one value twice");
  }
  return value.items();
}

std::vector<Variant> variants_of(const Node& table,
                                 const std::function<bool(const Node&)>& varies) {
  std::vector<Variant> variants = {{table}};
  std::vector<Node> members = table.members();
  std::ranges::stable_sort(members, {}, &Node::line);
  for (const Node& member : members) {
    std::vector<Variant> options;  // each one's `table` is the member's value
    if (member.kind() == Node::Kind::kTable && same_key(member.key(), "parameters")) {
      options = variants_of(member, [](const Node& /*parameter*/) { return true; });
    } else if (member.kind() == Node::Kind::kList && varies(member)) {
      for (const Node& value : listed_values(member))
        options.push_back({value, Node::table({{to_lower(member.key()).c_str(), value}})});
    } else {
      continue;
    }
    if (variants.size() * options.size() > kMaxArms)
      member.fail(fmt::format("these lists make more than {} combinations", kMaxArms));
    std::vector<Variant> wider;
    for (const Variant& variant : variants) {
      for (const Variant& option : options) {
        wider.push_back({with_key(variant.table, member.key(), option.table), variant.values});
        wider.back().values.add_all(option.values);
      }
    }
    variants = std::move(wider);
  }
  return variants;
}

std::string variant_name(const std::string& name, const Node& values) {
  std::string text = name;
  for (const Node& value : values.members())
    text += fmt::format(" {}={}", value.key(), typed_text(value));
  return std::string(trim(text));
}

Node shrunk(const Node& table, const char* key, std::optional<double> shrink, double least) {
  const Node* typed = table.find(key);
  const std::optional<double> number =
      typed != nullptr ? parse_real(typed_text(*typed)) : std::nullopt;
  if (!shrink || !number || *number <= least || *number > 0x1p62) return table;
  return with_key(table, key, std::llround(std::max(*number / *shrink, least)));
}

}  // namespace drop7
