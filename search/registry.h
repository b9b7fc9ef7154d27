// The names that make_policy knows.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "search/family.h"
#include "search/policies.h"

namespace drop7 {

struct Registry {
  std::vector<LeafFamily> leaves;
  std::vector<NamedPolicy> policies;
};

Registry built_in_names();

// For programs outside the project. Both throw UserError if the name is taken. Everything here is
// safe to call from many threads.
void register_leaf(LeafFamily family);
void register_policy(NamedPolicy policy);

// Drops the leaf or policy of that name, as a host must before it unloads the code behind it.
void unregister_name(std::string_view name);

// What a policy's name says, with no model loaded.
struct PolicyKind {
  std::string leaf;                  // its leaf family, if it has one
  std::optional<SearchShape> shape;  // if it is the reference search
};

// Both throw UserError for an unknown name.
PolicyKind policy_kind(std::string_view name);
std::vector<Parameter> policy_parameters(std::string_view name);

// For help and messages, like fair-dDsS, ntuple-direct and best.
std::vector<std::string> policy_names();

}  // namespace drop7
