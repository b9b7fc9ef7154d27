#pragma once

// How an evaluator or a policy presents itself, so that it can be made by name.

#include <functional>
#include <string>
#include <vector>

#include "policy/spec.h"

namespace drop7 {

// Which of a PolicySpec's settings a name takes; make_policy refuses the others. It also refuses
// any key of `parameters` (which it passes on in lower case) that the resulting PolicyInfo lacks,
// so a maker applies the keys that it knows and ignores the rest.
struct SettingsTaken {
  bool weights = false;
  bool blend = false;  // the search can mix this leaf with the fair leaf
  bool effort = false;
};

using PolicyMaker = std::function<std::shared_ptr<const Policy>(const PolicySpec&)>;

// Gives the names NAME-dD and NAME-dDsS, and NAME-direct if `make_direct` is set.
struct LeafFamily {
  std::string name;  // lower case, like ntuple
  SettingsTaken takes{};
  std::function<LoadedLeaf(const PolicySpec&)> load{};  // unblended; throws UserError
  PolicyMaker make_direct{};
  std::optional<double> default_blend{};
};

// A whole policy, like best.
struct NamedPolicy {
  std::string name;  // lower case
  SettingsTaken takes{};
  PolicyMaker make{};
  std::string leaf{};  // the family that load_leaf takes for this name, if any
};

}  // namespace drop7
