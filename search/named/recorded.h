#pragma once

// Bringing back the players that a stored run began with.

#include "base/files/path.h"
#include "search/spec.h"

namespace drop7 {

// If `typed` asks for what the run asked for, a spec of the player or judge that it got then:
// the same search, parameters and network. Otherwise `typed` itself, for the run to compare and
// refuse. Throws UserError if the network was a built-in one, and is not installed.
PolicySpec as_recorded(const PolicySpec& typed, const PolicyInfo& record);

// What `value` must be given as weights to be the network with that SHA-256. Throws likewise.
fs::path recorded_network(const std::string& sha256);

}  // namespace drop7
