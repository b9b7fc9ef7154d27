#include "search/searching_policy.h"
#include "search/selective/search.h"

namespace drop7 {
namespace {

constexpr double kMostSamples = 4900;
constexpr double kWidestMargin = 1000;

}  // namespace

const SettingsTable<SelectiveSettings>& selective_table() {
  static const SettingsTable<SelectiveSettings> table = {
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
  return table;
}

std::shared_ptr<const Policy> make_selective_policy(LoadedLeaf leaf,
                                                    const SelectiveSettings& settings) {
  return std::make_shared<SearchingPolicy<SelectiveSettings>>(selective_search, std::move(leaf),
                                                              selective_table(), settings);
}

}  // namespace drop7
