// A search's settings, as the parameters that a user can name.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "search/parameter.h"

namespace drop7 {

template <class Settings>
class SettingsTable {
 public:
  struct Row {
    const char* name;
    double Settings::*setting;
    double least;
    double most;
    bool whole = false;
  };

  SettingsTable(std::initializer_list<Row> rows) : rows_(rows) {}

  std::vector<Parameter> parameters() const {
    std::vector<Parameter> all;
    all.reserve(rows_.size());
    for (const Row& row : rows_) all.push_back({row.name, row.least, row.most, row.whole});
    return all;
  }

  // Sets those that `given` names, which are within range, and ignores its other keys.
  Settings applied(const std::map<std::string, double>& given, Settings settings = {}) const {
    for (const Row& row : rows_) {
      const auto found = given.find(row.name);
      if (found != given.end()) settings.*row.setting = found->second;
    }
    return settings;
  }

  std::map<std::string, double> values_of(const Settings& settings) const {
    std::map<std::string, double> values;
    for (const Row& row : rows_) values[row.name] = settings.*row.setting;
    return values;
  }

 private:
  std::vector<Row> rows_;
};

}  // namespace drop7
