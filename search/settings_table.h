// A search's settings, as the parameters that a user can name.
#pragma once

#include "search/searching_policy.h"

namespace drop7 {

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
