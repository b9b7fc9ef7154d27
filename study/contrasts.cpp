#include "study/contrasts.h"

#include <fmt/format.h>

namespace drop7 {
namespace {

// An arm that a typed name stands for.
struct Named {
  std::string name;
  Node values = Node::table();    // what its lists gave it
  Node settings = Node::table();  // those, and its single values
};
using NamedArms = std::vector<Named>;

Named named_arm(const Study::Arm& arm) {
  const Study::Player& player = arm.rivals.front();
  Node settings = player.table;
  if (const Node* parameters = player.table.find("parameters")) settings.add_all(*parameters);
  for (const Node& chosen : player.values.members())
    settings = with_key(settings, chosen.key(), {});
  for (const Node& value : arm.values.members()) settings = with_key(settings, value.key(), value);
  return {arm.name, arm.values, settings};
}

// A name that is no arm's stands for itself, and is refused later.
NamedArms family_named(const std::string& typed, const std::vector<Study::Arm>& arms) {
  NamedArms family;
  for (const Study::Arm& arm : arms) {
    if (arm.name == typed) return {named_arm(arm)};
    if (to_lower(arm.entry) == to_lower(trim(typed))) family.push_back(named_arm(arm));
  }
  const bool has_lists =
      std::ranges::any_of(family, [](const Named& arm) { return !arm.values.members().empty(); });
  return family.size() == 1 || has_lists ? family : NamedArms{{typed}};
}

bool has_value(const Named& arm, const Node& value) {
  const Node* own = arm.values.find(value.key());
  return own != nullptr && !first_difference(*own, value);
}

// Whether `arm` has a setting that `other` lacks, though another of its family has it.
bool has_better_match(const Named& arm, const Named& other, const NamedArms& family) {
  return std::ranges::any_of(arm.settings.members(), [&](const Node& value) {
    return !has_value(other, value) &&
           std::ranges::any_of(family, [&](const Named& one) { return has_value(one, value); });
  });
}

// Each way to take one arm of each family.
std::vector<std::vector<Named>> matches_among(const std::vector<NamedArms>& families,
                                              const Node& source) {
  std::vector<std::vector<Named>> matches(1);
  for (const NamedArms& family : families) {
    std::vector<std::vector<Named>> longer;
    for (const std::vector<Named>& match : matches) {
      for (const Named& arm : family) {
        bool fits = true;
        for (std::size_t i = 0; i < match.size(); ++i)
          fits &= !has_better_match(match[i], arm, family) &&
                  !has_better_match(arm, match[i], families[i]);
        if (fits) longer.emplace_back(match).push_back(arm);
      }
    }
    if (longer.empty() || longer.size() > kMaxContrasts)
      source.fail(
          fmt::format("the lists of these arms must make from 1 to {} contrasts", kMaxContrasts));
    matches = std::move(longer);
  }
  return matches;
}

void add_contrasts(const Node& table, const std::vector<Study::Arm>& arms, Node& contrasts) {
  table.allow_only(keys_of<ContrastPlan>());
  const auto typed = from_node<ContrastPlan>(table);
  table.checked([&] { contrast_name(typed.candidate, typed.reference); });
  std::vector<NamedArms> families;
  for (const std::string& name : typed.arms()) families.push_back(family_named(name, arms));
  const std::vector<std::vector<Named>> matches = matches_among(families, table);
  for (const std::vector<Named>& match : matches) {
    std::array<Node, 2> sides = {Node::list(), Node::list()};
    Node values = Node::table();
    for (std::size_t i = 0; i < match.size(); ++i) {
      sides[i / typed.candidate.size()].push(match[i].name);
      for (const Node& value : match[i].values.members()) {
        if (!has_value({"", values}, value))
          values = with_key(
              values, values.find(value.key()) != nullptr ? "against-" + value.key() : value.key(),
              value);
      }
    }
    if (!first_difference(sides[0], sides[1]) && matches.size() > 1) continue;
    if (!first_difference(sides[0], sides[1]) &&
        !std::ranges::all_of(families, [](const NamedArms& family) { return family.size() == 1; }))
      table.fail("this pairs an arm with itself: name the other side's arm in full");
    Node contrast = with_key(with_key(table, "candidate", sides[0]), "reference", sides[1]);
    if (!typed.name.empty() && matches.size() > 1)
      contrast = with_key(contrast, "name", variant_name(typed.name, values));
    contrasts.push(contrast);
  }
}

void add_targets(const Node& table, const std::vector<Study::Arm>& arms, Node& targets) {
  table.allow_only(keys_of<Target>());
  for (const Named& named : family_named(table.at("arm").text(), arms)) {
    const auto arm = std::ranges::find(arms, named.name, &Study::Arm::name);
    for (const std::string& name : arm == arms.end() ? std::vector{named.name} : arm->names())
      targets.push(with_key(table, "arm", name));
  }
}

}  // namespace

Node for_single_arms(Node root, const std::vector<Study::Arm>& arms) {
  for (const auto& [key, add] : {std::pair("contrast", &add_contrasts), {"target", &add_targets}}) {
    if (root.find(key) == nullptr) continue;
    Node tables = Node::list();
    for (const Node& table : read_tables(root.find(key), kMaxContrasts)) add(table, arms, tables);
    root = with_key(root, key, tables);
  }
  return root;
}

}  // namespace drop7
