#include "nnue/value/inputs.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/text.h"
#include "drop7/error.h"

namespace drop7 {

std::vector<std::string> input_names() {
  std::vector<std::string> names(known_inputs().size());
  std::ranges::transform(known_inputs(), names.begin(), &FeatureGroup::name);
  return names;
}

std::vector<FeatureGroup> groups_with(const std::vector<std::string>& inputs) {
  std::vector<FeatureGroup> groups = {{kBasicFeatures, kBasicFeatureCount}};
  int features = kBasicFeatureCount;
  for (const std::string& name : inputs) {
    const auto known = std::ranges::find(known_inputs(), name, &FeatureGroup::name);
    if (known == known_inputs().end()) {
      throw UserError(fmt::format("this program has no input {}, only {}", in_quotes(name),
                                  join(input_names(), ", ")));
    }
    if (std::ranges::count(inputs, name) > 1)
      throw UserError("the input " + name + " is named twice");
    features += groups.emplace_back(*known).rows;
  }
  if (inputs.size() > kMostInputs || features > kMostFeatures) {
    throw UserError(fmt::format("a network can have {} inputs, with {} features between them",
                                kMostInputs, with_commas(kMostFeatures - kBasicFeatureCount)));
  }
  return groups;
}

std::vector<PlacedInput> placed_inputs(const std::vector<FeatureGroup>& groups) {
  std::vector<PlacedInput> inputs;
  int first = kBasicFeatureCount;
  for (const FeatureGroup& group : std::span(groups).subspan(1)) {
    const auto index = std::ranges::find(known_inputs(), group) - known_inputs().begin();
    inputs.push_back({static_cast<int>(index), first});
    first += group.rows;
  }
  return inputs;
}

}  // namespace drop7
