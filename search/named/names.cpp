#include "search/named/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <mutex>
#include <utility>

#include "base/text/text.h"
#include "drop7/error.h"
#include "search/selective/search.h"
#include "search/spelling.h"
#include "search/tree/settings.h"
#include "search/wrapped_leaf.h"

namespace drop7 {
namespace {

std::recursive_mutex registry_mutex;

Registry& registry() {
  static Registry names = built_in_names();
  return names;
}

// A copy, which stays good if the registry changes.
template <class Entry>
std::optional<Entry> find_named(const std::vector<Entry>& entries, std::string_view name) {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  return found == entries.end() ? std::nullopt : std::optional(*found);
}

std::optional<NamedPolicy> baseline_named(std::string_view name) {
  return find_named(baseline_policies(), name == "center" ? "centre" : name);
}

// Takes `letter` and the number after it off the front of `text`.
std::optional<int> take_number(std::string_view& text, char letter) {
  if (text.size() < 2 || text[0] != letter || text[1] < '0' || text[1] > '9') return std::nullopt;
  int number = std::numeric_limits<int>::max();  // stays so if the digits overflow
  const char* end = std::from_chars(text.data() + 1, text.data() + text.size(), number).ptr;
  text.remove_prefix(end - text.data());
  return number;
}

std::optional<SearchShape> parse_shape(std::string_view text) {
  const std::optional<int> depth = take_number(text, 'd');
  const int strata = take_number(text, 's').value_or(kDefaultStrata);
  if (!depth || !text.empty()) return std::nullopt;
  return SearchShape{*depth, strata};
}

// All but the reference searches.
std::vector<NamedPolicy> policies_over(const LeafFamily& family) {
  std::vector<NamedPolicy> policies;
  if (family.make_direct) {
    SettingsTaken takes = family.takes;
    takes.blend = false;
    policies.push_back(
        {family.name + "-direct", takes, family.make_direct, family.name, family.parameters});
  } else if (family.points_to_come) {
    policies.push_back(one_ply_policy(family));
  }
  if (family.points_to_come) {
    policies.push_back(selective_policy(family));
    policies.push_back(tree_policy(family));
  }
  return policies;
}

// The known names, with `shape` after each leaf.
std::vector<std::string> names_with(const std::string& shape) {
  const std::lock_guard lock(registry_mutex);
  std::vector<std::string> names;
  for (const LeafFamily& family : registry().leaves) {
    names.push_back(family.name + "-" + shape);
    for (const NamedPolicy& policy : policies_over(family)) names.push_back(policy.name);
  }
  for (const NamedPolicy& policy : registry().policies)
    names.push_back(policy.name + (policy.name == kOutsidePrefix ? "COMMAND" : ""));
  for (const NamedPolicy& policy : baseline_policies()) names.push_back(policy.name);
  return names;
}

ParsedName parse_policy_name(std::string_view name) {
  ParsedName parsed = parse_name(usual_spelling(name));
  if (!parsed.policy && !parsed.shape) throw_unknown_policy(usual_spelling(name));
  return parsed;
}

void require_free(std::string& name) {
  name = usual_spelling(name);
  const ParsedName parsed = parse_name(name);
  if (name.empty() || parsed.policy || parsed.family) {
    throw UserError(fmt::format("the name {} is not free for a leaf or policy", in_quotes(name)));
  }
}

}  // namespace

std::string usual_spelling(std::string_view name) {
  name = trim(name);
  if (!is_outside_policy(name)) return to_lower(name);
  return fmt::format("{}{}", kOutsidePrefix, name.substr(kOutsidePrefix.size()));
}

PolicySpec in_usual_spelling(PolicySpec spec) {
  spec.policy = usual_spelling(spec.policy);
  spec.effort = to_lower(trim(spec.effort));
  for (const auto& [typed, value] : std::exchange(spec.parameters, {})) {
    const std::string name = to_lower(trim(typed));
    if (!spec.parameters.emplace(name, value).second ||
        (spec.blend && name == blend_parameter().name))
      throw UserError(fmt::format("the parameter {} is set twice", in_quotes(typed)));
  }
  return spec;
}

std::string asked_for(const PolicySpec& spec) {
  PolicySpec asked = in_usual_spelling(spec);
  if (!asked.weights.empty()) asked.weights = "FILE";
  return policy_text(asked);
}

ParsedName parse_name(std::string_view name) {
  const std::lock_guard lock(registry_mutex);
  const Registry& names = registry();
  if (is_outside_policy(name)) name = kOutsidePrefix;
  if (const auto policy = find_named(names.policies, name))
    return {policy, find_named(names.leaves, policy->leaf)};
  if (name == "direct") name = "ntuple-direct";
  if (const auto family = find_named(names.leaves, name)) return {{}, family};
  const std::size_t dash = name.rfind('-');
  const auto family = find_named(names.leaves, name.substr(0, dash));
  if (!family) return {baseline_named(name)};
  if (const auto shape = parse_shape(name.substr(dash + 1))) return {{}, family, shape};
  if (const auto policy = find_named(policies_over(*family), name)) return {policy, family};
  return {};
}

void throw_unknown_policy(const std::string& name) {
  const std::string ending = name.substr(name.find_last_of("-_ ") + 1);
  const std::string shape = parse_shape(ending) ? ending : "d3s7";
  throw UserError(fmt::format(
      "unknown policy {} (the policies are {}){}", in_quotes(name), join(policy_names(), ", "),
      did_you_mean(parse_name(name).family ? name + "-" + shape : name, names_with(shape))));
}

std::vector<Parameter> parameters_of(const ParsedName& name) {
  if (name.policy) return name.policy->parameters;
  if (!name.family) return {};
  std::vector<Parameter> parameters = name.family->parameters;
  if (name.family->takes.blend) {
    parameters.push_back(blend_parameter());
    for (Parameter& weight : parameters_of(parse_name("fair"))) {
      if (!name.family->default_blend) weight.needs = "a blend with the fair leaf, like blend=0.5";
      parameters.push_back(weight);
    }
  }
  return parameters;
}

void register_leaf(LeafFamily family) {
  const std::lock_guard lock(registry_mutex);
  require_free(family.name);
  for (NamedPolicy& derived : policies_over(family)) require_free(derived.name);
  registry().leaves.push_back(std::move(family));
}

void register_policy(NamedPolicy policy) {
  const std::lock_guard lock(registry_mutex);
  require_free(policy.name);
  registry().policies.push_back(std::move(policy));
}

void unregister_name(std::string_view name) {
  const std::lock_guard lock(registry_mutex);
  const auto is_named = [spelling = usual_spelling(name)](const auto& entry) {
    return entry.name == spelling;
  };
  std::erase_if(registry().leaves, is_named);
  std::erase_if(registry().policies, is_named);
}

PolicyKind policy_kind(std::string_view name) {
  const ParsedName parsed = parse_policy_name(name);
  if (!parsed.family) return {};
  return {parsed.family->name, parsed.shape};
}

std::vector<Parameter> policy_parameters(std::string_view name) {
  return parameters_of(parse_policy_name(name));
}

std::vector<std::string> policy_names() { return names_with("dDsS"); }

}  // namespace drop7
