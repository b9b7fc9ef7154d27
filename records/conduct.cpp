#include "records/conduct.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/text.h"

namespace drop7 {

bool agree(const Behaviour& a, const Behaviour& b) {
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  return in_a == a.end() || in_b == b.end();
}

Node conduct_node(const Conduct& conduct) {
  Node node = Node::table({{"program", conduct.program},
                           {"rules", conduct.rules},
                           {"judge", join(conduct.judge, " ")}});
  Node& arms = node.add("arms", Node::list());
  for (const Behaviour& arm : conduct.arms) arms.push(join(arm, " "));
  return node;
}

Conduct read_conduct(const Node& node) {
  Conduct conduct{
      node.at("program").text(), node.at("rules").text(), {}, split(node.at("judge").text())};
  for (const Node& arm : node.at("arms").items()) conduct.arms.push_back(split(arm.text()));
  return conduct;
}

void require_same_rules(const Conduct& a, const Conduct& b) {
  if (a.rules != b.rules)
    throw UserError(fmt::format("games under the rules {} and {} cannot be joined",
                                in_quotes(a.rules), in_quotes(b.rules)));
}

}  // namespace drop7
