// The policies that the selective search makes of a leaf that estimates points to come.
#pragma once

#include "policy/family.h"

namespace drop7 {

// NAME-selective, at the spec's effort.
NamedPolicy selective_policy(const LeafFamily& family);

// NAME-direct: its first ply alone.
NamedPolicy one_ply_policy(const LeafFamily& family);

// These chose the search's settings, and the built-in network among its rivals.
constexpr SeedRange kSeedsThatTunedBest{0x21000000, 0x01000000};

// The strongest that we have, over the value network's family.
NamedPolicy best_policy(const LeafFamily& value);

// best-1, whose moves never change. When `best` improves, this keeps today's settings and network.
NamedPolicy first_best_policy(const LeafFamily& value);

}  // namespace drop7
