#pragma once

// The names that make_policy knows. A built-in leaf or policy is one file that defines a function
// returning its entry, and one line in search/built_in.cpp.

#include <functional>
#include <string>
#include <vector>

#include "search/policies.h"
#include "search/reference_search.h"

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

struct Registry {
  std::vector<LeafFamily> leaves;
  std::vector<NamedPolicy> policies;
};

Registry built_in_names();

// For programs outside the project, before any policy is made. Both throw UserError if the name is
// taken.
void register_leaf(LeafFamily family);
void register_policy(NamedPolicy policy);

// What a policy's name says, with no model loaded.
struct PolicyKind {
  std::string leaf;                  // its leaf family, if it has one
  std::optional<SearchShape> shape;  // if it is the reference search
  bool has_direct = false;           // whether its family can be played directly
};

// Throws UserError for an unknown name.
PolicyKind policy_kind(std::string_view name);

// For help and messages, like fair-dDsS, ntuple-direct and best.
std::vector<std::string> policy_names();

}  // namespace drop7
