#pragma once

// Policies made from their names.

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "search/leaf.h"
#include "search/policy.h"

namespace drop7 {

struct PolicySpec {
  std::string policy;               // like fair-d3s7, ntuple-direct or best
  std::filesystem::path weights{};  // empty for the policy's default
  std::optional<double> blend{};
  std::string effort{};                        // empty for the default
  std::map<std::string, double> parameters{};  // overrides of PolicyInfo::parameters
  int search_threads = 1;                      // within one decision; changes no answer
  // For a single query: a large mapped model is not read through to be verified and hashed.
  bool quick_load = false;
  // Stands in for the built-in value network, as one that is being trained does.
  std::shared_ptr<const Leaf> value_leaf{};
};

// Throws UserError for an unknown name, a setting that the policy does not take, or a model that
// fails to load.
std::shared_ptr<const Policy> make_policy(const PolicySpec& spec);

// A leaf, with what a record says of its model.
struct LoadedLeaf {
  std::shared_ptr<const Leaf> leaf;
  PolicyInfo info;  // its name is the leaf's, like fair
};

// The leaf that `spec.policy` begins with, like fair, ntuple or value, blended if the spec says so.
// Throws as make_policy does.
LoadedLeaf load_leaf(const PolicySpec& spec);

constexpr int kMaxDepth = 8;
constexpr int kMaxStrata = 1024;
constexpr int kDefaultStrata = 7;

// The reference search over any leaf, named like LEAF-d3s7. `threads` share each decision. Throws
// UserError for a depth, strata or thread count past its limit.
std::shared_ptr<const Policy> make_reference_policy(LoadedLeaf leaf, int depth,
                                                    int strata = kDefaultStrata, int threads = 1);

}  // namespace drop7
