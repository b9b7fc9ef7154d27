// `best`, the strongest policy that we have, and `best-1`, which it was in version 1.0.0.
#pragma once

#include <array>
#include <map>
#include <string>

#include "search/family.h"

namespace drop7 {

// These chose the searches' settings, the trainer's, and the built-in networks among their rivals.
constexpr std::array<SeedRange, 2> kSeedsThatTunedBest = {
    {{0x21000000, 0x01000000}, {0x4b000000, 0x02000000}}};

// The tree search over its own network. So that what was written for version 1.0.0 means the same,
// it plays as best-1 if it is given a parameter that only the selective search has, or a network
// that predicts no errors.
NamedPolicy best_policy();

// The selective search over the `value` leaf. Its moves never change.
NamedPolicy first_best_policy();

// If `spec` is `best` and these are the selective search's parameters, the result plays as best-1
// under the name `best`. That is how a run that recorded them goes on. Any other spec is unchanged.
PolicySpec with_search_of(const std::map<std::string, double>& parameters, PolicySpec spec);

}  // namespace drop7
