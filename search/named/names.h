// What a name stands for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "search/family.h"
#include "search/registry.h"
#include "search/spec.h"

namespace drop7 {

// The strongest policy that we have. It is another name for one of the others.
constexpr const char* kBest = "best";

// At most one of `policy` and `shape` is set. A leaf's own name, like fair, has only `family`.
struct ParsedName {
  std::optional<NamedPolicy> policy{};
  std::optional<LeafFamily> family{};
  std::optional<SearchShape> shape{};
};

// In lower case, except for an outside program's command.
std::string usual_spelling(std::string_view name);

// With its name, effort and parameters so spelled. Throws UserError for one that is set twice.
PolicySpec in_usual_spelling(PolicySpec spec);

// PolicyInfo::asked.
std::string asked_for(const PolicySpec& spec);

// Takes the usual spelling. An unknown name gives nothing.
ParsedName parse_name(std::string_view name);
[[noreturn]] void throw_unknown_policy(const std::string& name);

std::vector<Parameter> parameters_of(const ParsedName& name);

// drop7-bench's floors: random, centre, lowest and greedy.
std::vector<NamedPolicy> baseline_policies();

// A parameter in a two-ply judge's record: 0 if its values are used as they are. Pinned at 1, it
// puts any leaf on the curve for one-ply values.
constexpr const char* kCurved = "curved";

// A judge that looks so many plies ahead. Its name is a leaf's, or `best` for that one's network.
// Throws UserError.
LoadedLeaf load_judge(const PolicySpec& spec, int depth = 1);

}  // namespace drop7
