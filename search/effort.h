// What the searches that take an effort have in common, by name.
#pragma once

#include <cstdint>

#include "search/family.h"

namespace drop7 {

enum Effort : std::uint8_t { kQuick, kNormal, kDeep };

// Normal, if it names none. Throws UserError.
Effort effort_of(const PolicySpec& spec);

// Like "best (quick)".
std::string with_effort(const std::string& name, Effort effort);

using MakeAtEffort = std::shared_ptr<const Policy> (*)(LoadedLeaf, const PolicySpec&);

// The policy FAMILY-SEARCH.
NamedPolicy policy_with_efforts(const LeafFamily& family, const std::string& search,
                                MakeAtEffort make_at_effort, std::vector<Parameter> of_search);

}  // namespace drop7
