#include "search/tree/settings.h"

namespace drop7 {

const SettingsTable<TreeSettings>& tree_table() {
  static const SettingsTable<TreeSettings> table = {
      {"price", &TreeSettings::price, 0, 1e6},
      {"error_scale", &TreeSettings::error_scale, 0.01, 100},
      {"choice_share", &TreeSettings::choice_share, 0.001, 0.45},
      {"move_share", &TreeSettings::move_share, 0, 0.45},
      {"quiet_share", &TreeSettings::quiet_share, 0, 0.45},
      {"board_share", &TreeSettings::board_share, 0, 0.9},
      {"ply_share", &TreeSettings::ply_share, 0, 0.9},
      {"noise_7", &TreeSettings::noise_7, 0, 1},
      {"noise_49", &TreeSettings::noise_49, 0, 1},
      {"least_error", &TreeSettings::least_error, 0.001, 10},
      {"root_decay", &TreeSettings::root_decay, 0, 100},
      {"inner_decay", &TreeSettings::inner_decay, 0, 100},
      {"inner_variance", &TreeSettings::inner_variance, 0, 100},
      {"sample_weight", &TreeSettings::sample_weight, 0, 100},
      {"optimism", &TreeSettings::optimism, 0, 10},
      {"drift", &TreeSettings::drift, -10, 10},
      // A decision holds about fifty bytes for each unit of work.
      {"max_work", &TreeSettings::max_work, 1, 2e7, true},
      {"move_ms", &TreeSettings::move_ms, 0, 60'000},
  };
  return table;
}

}  // namespace drop7
