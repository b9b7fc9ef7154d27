#include "search/policies.h"

#include <fmt/format.h>

#include <cmath>

#include "base/text/text.h"
#include "drop7/error.h"
#include "search/fair/leaf.h"
#include "search/model_file.h"
#include "search/named/names.h"
#include "search/record.h"
#include "search/wrapped_leaf.h"

namespace drop7 {
namespace {

PolicySpec as_typed(const PolicySpec& spec) {
  PolicySpec typed = in_usual_spelling(spec);
  typed.weights = model_file(spec.weights);
  return typed;
}

// What a maker is given.
PolicySpec with_pinned(PolicySpec spec, const ParsedName& name) {
  for (const auto& [key, value] : spec.pinned) spec.parameters[key] = value;
  for (const Parameter& parameter : parameters_of(name)) {
    if (!spec.parameters.contains(parameter.name)) continue;
    const double value = spec.parameters.at(parameter.name);
    parameter.require_within(value);
    if (parameter.whole && value != std::round(value) && !spec.pinned.contains(parameter.name))
      throw UserError(fmt::format("{} must be a whole number, not {}", parameter.name, value));
  }
  return spec;
}

// Two players that differ get different full names: a name is followed by all that was set.
PolicyInfo with_full_name(PolicyInfo info, const PolicySpec& typed, const SettingsTaken& takes) {
  info.asked = asked_for(typed);
  info.plays = without_effort(info.name);
  std::map<std::string, double> settings = typed.parameters;
  if (typed.blend) settings[blend_parameter().name] = *typed.blend;
  const bool has_usual_model = takes.weights && typed.weights.empty();
  info.name += name_ending(settings, has_usual_model ? "" : info.model_sha256);
  return info;
}

void require_fit(const PolicySpec& spec, const SettingsTaken& takes) {
  const auto refuse = [&](bool refused, std::string_view setting) {
    if (refused) throw UserError(fmt::format("the policy {} takes no {}", spec.policy, setting));
  };
  refuse(!spec.weights.empty() && !takes.weights, "weights");
  refuse(spec.blend && !takes.blend, "blend");
  refuse(!spec.effort.empty() && !takes.effort, "effort");
}

// Refuses a parameter that did not reach the record `info`.
void require_known_parameters(const PolicySpec& spec, const ParsedName& name, PolicyInfo info) {
  for (const std::string& key : name.policy.value_or(NamedPolicy{}).fixed)
    info.parameters.erase(key);
  for (const auto& [key, value] : spec.parameters) {
    if (info.parameters.contains(key)) continue;
    std::vector<std::string> known;
    for (const Parameter& listed : parameters_of(name)) {
      if (listed.name == key && !listed.needs.empty())
        throw UserError(
            fmt::format("{} of the policy {} needs {}", key, spec.policy, listed.needs));
      known.push_back(listed.name);
    }
    throw UserError(fmt::format("the policy {} has no parameter {}{}", spec.policy, in_quotes(key),
                                did_you_mean(key, known)));
  }
}

LoadedLeaf load_blended(const LeafFamily& family, const PolicySpec& spec) {
  std::optional<double> share = spec.blend ? spec.blend : family.default_blend;
  const auto set = spec.parameters.find(blend_parameter().name);
  if (family.takes.blend && set != spec.parameters.end()) share = set->second;
  if (!share) return family.load(spec);
  blend_parameter().require_within(*share);
  const LoadedLeaf fair = load_fair_leaf({.policy = "fair", .parameters = spec.parameters});
  // A file that was named must load even if it is never read: the mistake would surface later.
  const bool needed = *share != 0 || !spec.weights.empty();
  return blend(fair, needed ? family.load(spec) : LoadedLeaf{nullptr, {family.name}}, *share);
}

std::shared_ptr<const Policy> make_search(const LeafFamily& family, const SearchShape& shape,
                                          const PolicySpec& spec) {
  require_within_limits(shape);
  LoadedLeaf leaf = load_blended(family, spec);
  if (!family.usual_betas.empty()) leaf.info.usual_beta = family.usual_beta(shape.depth);
  return make_reference_policy(std::move(leaf), shape.depth, shape.strata, spec.search_threads);
}

}  // namespace

std::shared_ptr<const Policy> make_policy(const PolicySpec& spec) {
  const PolicySpec typed = as_typed(spec);
  const ParsedName name = parse_name(typed.policy);
  if (!name.policy && !name.shape) throw_unknown_policy(typed.policy);
  const SettingsTaken& takes = name.policy ? name.policy->takes : name.family.value().takes;
  require_fit(typed, takes);
  const PolicySpec whole = with_pinned(typed, name);
  std::shared_ptr<const Policy> policy =
      name.policy ? name.policy->make(whole) : make_search(name.family.value(), *name.shape, whole);
  require_known_parameters(typed, name, policy->info());
  PolicyInfo info = with_full_name(policy->info(), typed, takes);
  if (typed.policy == kBest) info.name.replace(0, info.plays.size(), kBest);
  return policy_of(std::move(info), std::bind_front(&Policy::decide_among, policy));
}

LoadedLeaf load_leaf(const PolicySpec& spec) {
  const PolicySpec typed = as_typed(spec);
  const ParsedName name = parse_name(typed.policy);
  if (!name.family) {
    if (!name.policy) throw_unknown_policy(typed.policy);
    throw UserError(fmt::format("the policy {} has no leaf", typed.policy));
  }
  PolicySpec own = typed;
  own.policy = name.family->name;
  require_fit(own, name.family->takes);
  LoadedLeaf leaf = load_blended(*name.family, with_pinned(own, {{}, name.family}));
  require_known_parameters(own, {{}, name.family}, leaf.info);
  leaf.info = with_full_name(std::move(leaf.info), typed, name.family->takes);
  return leaf;
}

LoadedLeaf load_judge(const PolicySpec& spec, int depth) {
  const std::string name = usual_spelling(spec.policy);
  if (const std::optional<LeafFamily> family = parse_name(name).family;
      family && name != family->name && name != kBest) {
    throw UserError(fmt::format("a judge is a leaf, and would not search as {} does: name {}", name,
                                family->name));
  }
  LoadedLeaf judge = load_leaf(spec);
  if (depth == 1 || !judge.leaf->values_search_play()) return judge;
  if (spec.pinned.contains(kCurved) && spec.pinned.at(kCurved) != 0) {
    judge.leaf = std::make_shared<WrappedLeaf>(std::move(judge.leaf));
  } else {
    judge.info.parameters[kCurved] = 0;
  }
  return judge;
}

}  // namespace drop7
