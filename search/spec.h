#pragma once

// What is asked for by name: a policy and its settings.

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "search/leaf.h"
#include "search/policy.h"
#include "search/search_shape.h"

namespace drop7 {

struct PolicySpec {
  std::string policy;               // like fair-d3s7, ntuple-direct or best
  std::filesystem::path weights{};  // empty for the policy's default
  std::optional<double> blend{};
  std::string effort{};                        // empty for the default
  std::map<std::string, double> parameters{};  // overrides of PolicyInfo::parameters
  int search_threads = 1;                      // within one decision; changes no answer
  // For a single query: a large model that was verified before is mapped, and not read through.
  bool quick_load = false;
  // Stands in for the built-in value network, as one that is being trained does.
  std::shared_ptr<const Leaf> value_leaf{};
  // Of the file that named the policy, if one did. An outside program runs there.
  std::filesystem::path folder{};
  // Numbers that a stored run or the tuner fixes. They come before `parameters`, are no part of the
  // full name, and are passed over if the policy lacks them.
  std::map<std::string, double> pinned{};
};

// A leaf, with what a record says of its model.
struct LoadedLeaf {
  std::shared_ptr<const Leaf> leaf;
  PolicyInfo info;  // its name is the leaf's, like fair
};

}  // namespace drop7
