#include <fmt/format.h>

#include "drop7/error.h"
#include "search/selective/search.h"

namespace drop7 {
namespace {

struct Exposed {
  const char* name;
  double SelectiveSettings::*setting;
  double least;
  double most;
  bool whole = false;
};

constexpr double kMostSamples = 4900;
constexpr double kWidestMargin = 1000;

constexpr Exposed kParameters[] = {
    {"depth", &SelectiveSettings::depth, 1, kMaxDepth, true},
    {"samples", &SelectiveSettings::samples, 1, kMostSamples, true},
    {"paths", &SelectiveSettings::paths, 1, kMostPaths, true},
    {"margin", &SelectiveSettings::margin, 0, kWidestMargin},
    {"narrowing", &SelectiveSettings::narrowing, 0, 1},
    {"doubt", &SelectiveSettings::doubt, 0, 1000},
    {"inner_first", &SelectiveSettings::inner_first, 1, kMostSamples, true},
    {"inner_samples", &SelectiveSettings::inner_samples, 1, kMostSamples, true},
    {"race_margin", &SelectiveSettings::race_margin, 0, kWidestMargin},
    {"inner_width", &SelectiveSettings::inner_width, 1, kColumns, true},
    {"inner_margin", &SelectiveSettings::inner_margin, 0, kWidestMargin},
    // A decision holds about six bytes for each unit of work.
    {"max_work", &SelectiveSettings::max_work, 1, 1e8, true},
    {"move_ms", &SelectiveSettings::move_ms, 0, 60'000},
};

class SelectivePolicy final : public Policy {
 public:
  SelectivePolicy(LoadedLeaf leaf, const SelectiveSettings& settings)
      : leaf_(std::move(leaf)), settings_(settings) {
    leaf_.info.parameters.merge(to_parameters(settings));
    if (settings.move_ms == 0) return;
    leaf_.info.repeatable = false;
    leaf_.info.tolerance = 0;  // no precision holds against the clock
  }

  Decision decide_among(const Position& position, ColumnSet allowed) const override {
    return selective_search(*leaf_.leaf, settings_, position, allowed);
  }

  PolicyInfo info() const override { return leaf_.info; }

 private:
  LoadedLeaf leaf_;
  SelectiveSettings settings_;
};

}  // namespace

void apply_parameters(const std::map<std::string, double>& parameters,
                      SelectiveSettings& settings) {
  for (const Exposed& parameter : kParameters) {
    const auto given = parameters.find(parameter.name);
    if (given != parameters.end()) settings.*parameter.setting = given->second;
  }
}

std::vector<Parameter> selective_parameters() {
  std::vector<Parameter> all;
  for (const Exposed& each : kParameters)
    all.push_back({each.name, each.least, each.most, each.whole});
  return all;
}

std::map<std::string, double> to_parameters(const SelectiveSettings& settings) {
  std::map<std::string, double> parameters;
  for (const Exposed& parameter : kParameters) {
    parameters[parameter.name] = settings.*parameter.setting;
  }
  return parameters;
}

std::shared_ptr<const Policy> make_selective_policy(LoadedLeaf leaf,
                                                    const SelectiveSettings& settings) {
  if (!leaf.leaf->estimates_points_to_come() || leaf.leaf->reads_next_disc()) {
    throw UserError(
        leaf.info.name +
        " needs a leaf that estimates the points to come without reading the next disc");
  }
  return std::make_shared<SelectivePolicy>(std::move(leaf), settings);
}

}  // namespace drop7
