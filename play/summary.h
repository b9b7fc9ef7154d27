#pragma once

// Games written out, for people and for scripts.

#include <optional>
#include <span>
#include <string>

#include "base/text/document.h"
#include "play/game.h"

namespace drop7 {

// If the games were `judged`, or have a typical beta, these show adjusted scores beside the raw
// ones.
std::string csv_header(bool judged);
std::string csv_row(const GameRecord& game, bool judged);
Node game_summary_node(const GameRecord& game, bool judged);
Node block_summary_node(std::span<const GameRecord> games, const std::optional<double>& beta);
// An `outside` program's time shows only on the clock.
std::string block_summary_text(std::span<const GameRecord> games, const std::optional<double>& beta,
                               bool outside);

}  // namespace drop7
