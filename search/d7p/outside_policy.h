#pragma once

// Any D7P program as a policy. Its name is `d7p:` and a shell command.

#include "search/family.h"

namespace drop7 {

// Runs one copy of the program for each thread that asks at once. A copy that hangs for
// `timeout_seconds` (its one parameter) or dies is killed and reported, and that decision is
// incomplete; an illegal answer is reported and passed on. `spec.weights` may name a file whose
// SHA-256 identifies the program. Making it throws UserError unless a first copy completes the
// handshake.
NamedPolicy outside_policy();

}  // namespace drop7
