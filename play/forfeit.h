// The one rule for a policy that fails to move.
#pragma once

#include <span>
#include <string_view>

#include "drop7/error.h"
#include "play/game.h"

namespace drop7 {

enum class Forfeit { kNone, kIllegal, kIncomplete };
Forfeit forfeit_of(const Decision& decision, const Position& position);

// Only a screen can count forfeits and go on. Other work ends here, naming `player`.
void require_no_forfeit(std::string_view player, const Decision& decision,
                        const Position& position);
void require_no_forfeits(std::string_view player, std::span<const GameRecord> games);

class Forfeited : public UserError {
 public:
  using UserError::UserError;
};

}  // namespace drop7
