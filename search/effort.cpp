#include "search/effort.h"

#include <algorithm>

#include "base/text/text.h"
#include "drop7/error.h"

namespace drop7 {
namespace {

std::vector<std::string> effort_names() { return {"quick", "normal", "deep"}; }

}  // namespace

Effort effort_of(const PolicySpec& spec) {
  if (spec.effort.empty()) return kNormal;
  const std::vector<std::string> names = effort_names();
  const auto found = std::ranges::find(names, spec.effort);
  if (found != names.end()) return static_cast<Effort>(found - names.begin());
  throw UserError("the effort must be quick, normal or deep, not " + in_quotes(spec.effort) +
                  did_you_mean(spec.effort, names));
}

std::string with_effort(const std::string& name, Effort effort) {
  return name + " (" + effort_names()[effort] + ")";
}

NamedPolicy policy_with_efforts(const LeafFamily& family, const std::string& search,
                                MakeAtEffort make_at_effort, std::vector<Parameter> of_search) {
  const std::string name = family.name + "-" + search;
  const auto make = [=](const PolicySpec& spec) {
    effort_of(spec);  // a misspelt one is refused before a large model is read
    LoadedLeaf leaf = family.load(spec);
    leaf.info.name = name;
    leaf.info.usual_beta =
        family.usual_betas.empty() ? PolicyInfo{}.usual_beta : family.usual_betas.back();
    return make_at_effort(std::move(leaf), spec);
  };
  of_search.insert(of_search.end(), family.parameters.begin(), family.parameters.end());
  return {name, {.weights = family.takes.weights, .effort = true}, make, family.name, of_search};
}

}  // namespace drop7
