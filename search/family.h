#pragma once

// How an evaluator or a policy presents itself, so that it can be made by name.

#include <functional>
#include <string>
#include <vector>

#include "search/parameter.h"
#include "search/spec.h"

namespace drop7 {

// Which of a PolicySpec's settings a name takes; make_policy refuses the others. It also refuses
// any key of `parameters` (which it passes on in lower case) that the resulting PolicyInfo lacks,
// so a maker applies the keys that it knows and ignores the rest.
struct SettingsTaken {
  bool weights = false;
  bool blend = false;  // the search can mix this leaf with the fair leaf
  bool effort = false;
};

// The policy that decides by this function, which must be safe to call from many threads.
std::shared_ptr<const Policy> policy_of(PolicyInfo info,
                                        std::function<Decision(const Position&, ColumnSet)> decide);

using PolicyMaker = std::function<std::shared_ptr<const Policy>(const PolicySpec&)>;

// Gives the names NAME-dD and NAME-dDsS, and NAME-direct if `make_direct` is set.
struct LeafFamily {
  std::string name;  // lower case, like ntuple
  SettingsTaken takes{};
  std::function<LoadedLeaf(const PolicySpec&)> load{};  // unblended; throws UserError
  PolicyMaker make_direct{};
  std::optional<double> default_blend{};
  std::vector<Parameter> parameters{};  // of the leaf
  // The leaf estimates the points to come from the board and the rise counter alone. That adds the
  // names NAME-selective and NAME-tree, and a NAME-direct that needs no `make_direct`.
  bool points_to_come = false;
  // PolicyInfo::usual_beta at one ply, two plies and so on. The last stands for any more.
  std::vector<double> usual_betas{};

  double usual_beta(std::size_t depth) const;
};

// A whole policy, like best.
struct NamedPolicy {
  std::string name;  // lower case
  SettingsTaken takes{};
  PolicyMaker make{};
  std::string leaf{};  // the family that load_leaf takes for this name, if any
  std::vector<Parameter> parameters{};
  std::vector<std::string> fixed{};  // numbers in its record that cannot be set
};

}  // namespace drop7
