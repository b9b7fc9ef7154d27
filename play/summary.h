#pragma once

// Games written out, for people and for scripts.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/text/document.h"
#include "play/game.h"

namespace drop7 {

// With a beta, these show adjusted scores beside the raw ones.
std::string csv_header(const std::optional<double>& beta);
std::string csv_row(const GameRecord& game, const std::optional<double>& beta);
Node game_summary_node(const GameRecord& game, const std::optional<double>& beta);
Node block_summary_node(std::span<const GameRecord> games, const std::optional<double>& beta);
std::string block_summary_text(std::span<const GameRecord> games,
                               const std::optional<double>& beta);

}  // namespace drop7
