#include "search/policies.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "base/text/text.h"
#include "d7p/outside_policy.h"
#include "drop7/error.h"
#include "fair/leaf.h"
#include "policy/blend_leaf.h"
#include "search/reference/search.h"
#include "search/registry.h"

namespace drop7 {
namespace {

constexpr std::string_view kDirect = "direct";

Registry& registry() {
  static Registry names = built_in_names();
  return names;
}

template <class Entry>
const Entry* find_named(const std::vector<Entry>& entries, std::string_view name) {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  return found == entries.end() ? nullptr : &*found;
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

// A name taken apart. At most one of `policy`, `shape` and `direct` is set.
struct ParsedName {
  const NamedPolicy* policy = nullptr;
  const LeafFamily* family = nullptr;
  std::optional<SearchShape> shape{};
  bool direct = false;
};

ParsedName parse_name(std::string_view name) {
  const Registry& names = registry();
  if (const NamedPolicy* policy = find_named(names.policies, name)) {
    return {policy, find_named(names.leaves, policy->leaf)};
  }
  if (name == kDirect) name = "ntuple-direct";
  if (const LeafFamily* family = find_named(names.leaves, name)) return {nullptr, family};
  const std::size_t dash = name.rfind('-');
  const LeafFamily* family = find_named(names.leaves, name.substr(0, dash));
  if (family == nullptr) return {};
  const std::string_view rest = name.substr(dash + 1);
  if (rest == kDirect && family->make_direct) return {nullptr, family, std::nullopt, true};
  const std::optional<SearchShape> shape = parse_shape(rest);
  return {nullptr, shape ? family : nullptr, shape};
}

// The known names, with `shape` after each leaf.
std::vector<std::string> names_with(const std::string& shape) {
  std::vector<std::string> names;
  for (const LeafFamily& family : registry().leaves) {
    names.push_back(family.name + "-" + shape);
    if (family.make_direct) names.push_back(fmt::format("{}-{}", family.name, kDirect));
  }
  for (const NamedPolicy& policy : registry().policies) names.push_back(policy.name);
  return names;
}

[[noreturn]] void throw_unknown(const std::string& name) {
  const std::string ending = name.substr(name.find_last_of("-_ ") + 1);
  const std::string shape = parse_shape(ending) ? ending : "d3s7";
  const std::string hint = find_named(registry().leaves, name) != nullptr
                               ? did_you_mean(name + "-" + shape, names_with(shape))
                               : did_you_mean(name, names_with(shape));
  throw UserError(fmt::format("unknown policy {} (the policies are {}){}", in_quotes(name),
                              join(policy_names(), ", "), hint));
}

PolicySpec in_lower_case(PolicySpec spec) {
  spec.policy = to_lower(trim(spec.policy));
  spec.effort = to_lower(trim(spec.effort));
  std::map<std::string, double> parameters;
  for (const auto& [name, value] : spec.parameters) {
    if (!parameters.emplace(to_lower(trim(name)), value).second) {
      throw UserError(fmt::format("the parameter {} is set twice", in_quotes(name)));
    }
  }
  spec.parameters = std::move(parameters);
  return spec;
}

void require_taken(const PolicySpec& spec, const SettingsTaken& takes) {
  const auto refuse = [&](bool refused, std::string_view setting) {
    if (refused) throw UserError(fmt::format("the policy {} takes no {}", spec.policy, setting));
  };
  refuse(!spec.weights.empty() && !takes.weights, "weights");
  refuse(spec.blend && !takes.blend, "blend");
  refuse(!spec.effort.empty() && !takes.effort, "effort");
}

void require_known_parameters(const PolicySpec& spec, const PolicyInfo& info) {
  std::vector<std::string> known;
  known.reserve(info.parameters.size());
  for (const auto& parameter : info.parameters) known.push_back(parameter.first);
  for (const auto& parameter : spec.parameters) {
    if (info.parameters.contains(parameter.first)) continue;
    throw UserError(fmt::format("the policy {} has no parameter {}{}", spec.policy,
                                in_quotes(parameter.first), did_you_mean(parameter.first, known)));
  }
}

LoadedLeaf load_blended(const LeafFamily& family, const PolicySpec& spec) {
  std::optional<double> share = spec.blend ? spec.blend : family.default_blend;
  const auto set = spec.parameters.find(kBlendParameter);
  if (family.takes.blend && set != spec.parameters.end()) share = set->second;
  if (!share) return family.load(spec);
  require_blend_share(*share);
  const LoadedLeaf fair = load_fair_leaf({.policy = "fair", .parameters = spec.parameters});
  // A file that was named must load even if it is never read: the mistake would surface later.
  const bool needed = *share != 0 || !spec.weights.empty();
  return blend(fair, needed ? family.load(spec) : LoadedLeaf{nullptr, {family.name}}, *share);
}

std::shared_ptr<const Policy> make_named(const PolicySpec& spec) {
  const ParsedName name = parse_name(spec.policy);
  if (name.policy != nullptr) {
    require_taken(spec, name.policy->takes);
    return name.policy->make(spec);
  }
  if (name.direct) {
    SettingsTaken takes = name.family->takes;
    takes.blend = false;
    require_taken(spec, takes);
    return name.family->make_direct(spec);
  }
  if (!name.shape) throw_unknown(spec.policy);
  require_taken(spec, name.family->takes);
  require_within_limits(*name.shape);
  return make_reference_policy(load_blended(*name.family, spec), name.shape->depth,
                               name.shape->strata, spec.search_threads);
}

void require_free(std::string& name) {
  name = to_lower(trim(name));
  const ParsedName parsed = parse_name(name);
  if (name.empty() || parsed.policy != nullptr || parsed.family != nullptr) {
    throw UserError(fmt::format("the name {} is not free for a leaf or policy", in_quotes(name)));
  }
}

}  // namespace

std::shared_ptr<const Policy> make_policy(const PolicySpec& spec) {
  if (is_outside_policy(spec.policy)) return make_outside_policy(spec);
  const PolicySpec lowered = in_lower_case(spec);
  std::shared_ptr<const Policy> policy = make_named(lowered);
  require_known_parameters(lowered, policy->info());
  return policy;
}

LoadedLeaf load_leaf(const PolicySpec& spec) {
  const PolicySpec lowered = in_lower_case(spec);
  const ParsedName name = parse_name(lowered.policy);
  if (name.family == nullptr) {
    if (name.policy == nullptr) throw_unknown(lowered.policy);
    throw UserError(fmt::format("the policy {} has no leaf", lowered.policy));
  }
  require_taken(lowered, name.policy != nullptr ? name.policy->takes : name.family->takes);
  LoadedLeaf leaf = load_blended(*name.family, lowered);
  if (name.policy == nullptr) require_known_parameters(lowered, leaf.info);
  return leaf;
}

void register_leaf(LeafFamily family) {
  require_free(family.name);
  registry().leaves.push_back(std::move(family));
}

void register_policy(NamedPolicy policy) {
  require_free(policy.name);
  registry().policies.push_back(std::move(policy));
}

PolicyKind policy_kind(std::string_view name) {
  const std::string lowered = to_lower(trim(name));
  const ParsedName parsed = parse_name(lowered);
  if (parsed.policy == nullptr && !parsed.direct && !parsed.shape) throw_unknown(lowered);
  if (parsed.family == nullptr) return {};
  return {parsed.family->name, parsed.shape, static_cast<bool>(parsed.family->make_direct)};
}

std::vector<std::string> policy_names() { return names_with("dDsS"); }

}  // namespace drop7
