// What a name stands for.
#pragma once

#include <optional>
#include <string>

#include "search/registry.h"

namespace drop7 {

// At most one of `policy` and `shape` is set. A leaf's own name, like fair, has only `family`.
struct ParsedName {
  std::optional<NamedPolicy> policy{};
  std::optional<LeafFamily> family{};
  std::optional<SearchShape> shape{};
};

// In lower case, except for an outside program's command.
std::string usual_spelling(std::string_view name);

// Takes the usual spelling. An unknown name gives nothing.
ParsedName parse_name(std::string_view name);
[[noreturn]] void throw_unknown_policy(const std::string& name);

std::vector<Parameter> parameters_of(const ParsedName& name);

}  // namespace drop7
