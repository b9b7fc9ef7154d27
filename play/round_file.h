#pragma once

// A scripted round's file.

#include <memory>
#include <string>

#include "base/text/document.h"
#include "drop7/scripted_round.h"

namespace drop7 {

using SharedRound = std::shared_ptr<const ScriptedRound>;

// All throw UserError. A round must hold enough discs and rows to last for its maximum moves.
ScriptedRound read_round(const Node& root);
std::array<std::uint8_t, kColumns> read_hidden_row(const Node& row);
// `gauntlet-01` to `gauntlet-08`, or a file.
SharedRound load_round(const std::string& name_or_path);

Node round_node(const ScriptedRound& round, std::optional<std::uint32_t> generator_seed = {});

// The one of `rounds` that has this id, or else this name; or null. Throws UserError if several do.
SharedRound round_called(const std::string& typed, const std::vector<SharedRound>& rounds);

const std::vector<SharedRound>& gauntlets();
// Whether they deal the same, whatever they are called.
bool same_round(const ScriptedRound& a, const ScriptedRound& b);

}  // namespace drop7
