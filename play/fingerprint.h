// Who really played. A hash names a file; only its answers show that an edited engine or a rebuilt
// leaf is still the same player.
#pragma once

#include <string>
#include <vector>

#include "base/text/keys.h"
#include "drop7/version.h"
#include "search/policy.h"
#include "search/spec.h"

namespace drop7 {

// A word for each of the first so many fixed positions. Empty if it is not known, as for a player
// whose answers vary.
using Fingerprint = std::vector<std::string>;

// A word may end in ~ and a value, which need only be near the other's.
bool same_word(std::string_view a, std::string_view b);

// Whether they are the same as far as both go.
bool agree(const Fingerprint& a, const Fingerprint& b);

struct Fingerprints {
  std::string program{program_version()};  // which may differ between the pieces of a run
  std::string rules{kRulesName};
  std::vector<Fingerprint> arms{};  // in the plan's order; none in a version 1 opening
  Fingerprint judge{};

  Fingerprint of_arm(std::size_t arm) const {
    return arm < arms.size() ? arms[arm] : Fingerprint();
  }
};

void describe(Keys& keys, Fingerprints& fingerprints);

// Throws UserError if games under the two names may not be joined.
void require_same_rules(const Fingerprints& a, const Fingerprints& b);

// A player's answers on fixed positions. Stored runs are checked against them, so neither the
// positions nor the words may ever change.
// Each throws Interrupted at the host's stop. A slow player is asked about fewer positions.
Fingerprint fingerprint_of(const Policy& policy);
Fingerprint fingerprint_of(const LoadedLeaf& judge);

// False only if the policy is shown to give other answers now.
bool matches_fingerprint(const Policy& policy, const Fingerprint& recorded);

}  // namespace drop7
