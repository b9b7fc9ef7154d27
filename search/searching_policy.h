// The policy that a search makes of a leaf that estimates points to come.
#pragma once

#include "drop7/error.h"
#include "search/settings_table.h"
#include "search/spec.h"

namespace drop7 {

template <class Settings>
class SearchingPolicy final : public Policy {
 public:
  using Search = Decision (*)(const Leaf&, const Settings&, const Position&, ColumnSet);

  // Keeps the name in `leaf.info`. Throws UserError unless the leaf estimates points to come from
  // the board and the rise counter alone.
  SearchingPolicy(Search search, LoadedLeaf leaf, const SettingsTable<Settings>& table,
                  const Settings& settings)
      : search_(search), leaf_(std::move(leaf)), settings_(settings) {
    if (!leaf_.leaf->estimates_points_to_come() || leaf_.leaf->reads_next_disc()) {
      throw UserError(
          leaf_.info.name +
          " needs a leaf that estimates the points to come without reading the next disc");
    }
    leaf_.info.parameters.merge(table.values_of(settings));
    if (settings.move_ms == 0) return;
    leaf_.info.repeatable = false;
    leaf_.info.tolerance = 0;  // no precision holds against the clock
  }

  Decision decide_among(const Position& position, ColumnSet allowed) const override {
    return search_(*leaf_.leaf, settings_, position, allowed);
  }

  PolicyInfo info() const override { return leaf_.info; }

 private:
  Search search_;
  LoadedLeaf leaf_;
  Settings settings_;
};

}  // namespace drop7
