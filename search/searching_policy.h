// What the tree search and the selective search have in common as policies.
#pragma once

#include "search/family.h"

namespace drop7 {

enum Effort : std::uint8_t { kQuick, kNormal, kDeep };

// The policy that searches over a leaf with these settings, under the name in `leaf.info`. Throws
// UserError unless the leaf estimates points to come from the board and the rise counter alone.
std::shared_ptr<const Policy> searching_policy(
    LoadedLeaf leaf, const std::map<std::string, double>& settings,
    const std::function<Decision(const Leaf&, const Position&, ColumnSet)>& search);

// The policy FAMILY-SEARCH, which takes an effort.
using MakeAtEffort = std::shared_ptr<const Policy> (*)(LoadedLeaf, Effort, const PolicySpec&);
NamedPolicy policy_with_efforts(const LeafFamily& family, const std::string& search,
                                MakeAtEffort make_at_effort, std::vector<Parameter> of_search);

// A search's settings, as the parameters that a user can name.
template <class Settings>
struct SettingsTable {
  struct Row : Parameter {
    double Settings::*setting;
  };
  std::vector<Row> rows;

  std::vector<Parameter> parameters() const { return {rows.begin(), rows.end()}; }

  // Sets those that `given` names, which are within range, and ignores its other keys.
  Settings applied(const std::map<std::string, double>& given, Settings settings = {}) const {
    for (const Row& row : rows) {
      if (given.contains(row.name)) settings.*row.setting = given.at(row.name);
    }
    return settings;
  }

  std::map<std::string, double> values_of(const Settings& settings) const {
    std::map<std::string, double> values;
    for (const Row& row : rows) values[row.name] = settings.*row.setting;
    return values;
  }
};

}  // namespace drop7
