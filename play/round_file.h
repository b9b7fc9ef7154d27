#pragma once

// Reading a scripted round.

#include <string>
#include <string_view>

#include "drop7/scripted_round.h"

namespace drop7 {

// Both throw UserError. A round must hold enough discs and rows to last for its maximum moves.
ScriptedRound parse_round(std::string_view json);
// `gauntlet-01` to `gauntlet-08`, or a file.
ScriptedRound load_round(const std::string& name_or_path);

}  // namespace drop7
