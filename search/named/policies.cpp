#include "search/policies.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/text.h"
#include "drop7/error.h"
#include "fair/leaf.h"
#include "search/blend_leaf.h"
#include "search/model_file.h"
#include "search/named/names.h"

namespace drop7 {
namespace {

PolicySpec in_lower_case(PolicySpec spec) {
  spec.policy = usual_spelling(spec.policy);
  spec.effort = to_lower(trim(spec.effort));
  spec.weights = model_file(spec.weights);
  std::map<std::string, double> parameters;
  for (const auto& [name, value] : spec.parameters) {
    if (!parameters.emplace(to_lower(trim(name)), value).second) {
      throw UserError(fmt::format("the parameter {} is set twice", in_quotes(name)));
    }
  }
  spec.parameters = std::move(parameters);
  return spec;
}

void require_fit(const PolicySpec& spec, const ParsedName& name) {
  const SettingsTaken& takes = name.policy ? name.policy->takes : name.family.value().takes;
  const auto refuse = [&](bool refused, std::string_view setting) {
    if (refused) throw UserError(fmt::format("the policy {} takes no {}", spec.policy, setting));
  };
  refuse(!spec.weights.empty() && !takes.weights, "weights");
  refuse(spec.blend && !takes.blend, "blend");
  refuse(!spec.effort.empty() && !takes.effort, "effort");
  for (const Parameter& parameter : parameters_of(name)) {
    const auto set = spec.parameters.find(parameter.name);
    if (set != spec.parameters.end()) parameter.require_within(set->second);
  }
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
  if (const std::vector<double>& betas = family.usual_betas; !betas.empty()) {
    leaf.info.usual_beta = betas[std::min<std::size_t>(shape.depth, betas.size()) - 1];
  }
  return make_reference_policy(std::move(leaf), shape.depth, shape.strata, spec.search_threads);
}

}  // namespace

std::shared_ptr<const Policy> make_policy(const PolicySpec& spec) {
  const PolicySpec lowered = in_lower_case(spec);
  const ParsedName name = parse_name(lowered.policy);
  if (!name.policy && !name.shape) throw_unknown_policy(lowered.policy);
  require_fit(lowered, name);
  std::shared_ptr<const Policy> policy =
      name.policy ? name.policy->make(lowered)
                  : make_search(name.family.value(), *name.shape, lowered);
  require_known_parameters(lowered, policy->info());
  return policy;
}

LoadedLeaf load_leaf(const PolicySpec& spec) {
  const PolicySpec lowered = in_lower_case(spec);
  const ParsedName name = parse_name(lowered.policy);
  if (!name.family) {
    if (!name.policy) throw_unknown_policy(lowered.policy);
    throw UserError(fmt::format("the policy {} has no leaf", lowered.policy));
  }
  require_fit(lowered, name);
  LoadedLeaf leaf = load_blended(*name.family, lowered);
  if (!name.policy) require_known_parameters(lowered, leaf.info);
  return leaf;
}

}  // namespace drop7
