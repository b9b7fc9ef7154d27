// Games as frames for the browser's board, which knows no rule. web/client/board/replay.ts has
// their types. They hold only what a player saw.
#pragma once

#include "analysis/review.h"

namespace drop7 {

Node position_node(const Position& position);

// Plays the column, and gives the frames of that move.
Node play_in_frames(AnyGame& game, int column);
Node replay_frames(const SavedGame& game);

// A game from the position, with that column played. Every column gets the same discs from a
// `draw`.
SavedGame line_from(const Position& position, int column, std::uint16_t draw = 0);

// Of one of the review's games: its frames, with what the judge makes of it.
Node reviewed_frames(const Review& review, std::size_t game, const std::string& player,
                     const std::string& judge);
// That last part alone.
Node verdicts_node(const Review& review, std::size_t game, const std::string& judge);
// Adds their `charts` to verdicts that were kept without them.
Node with_charts(Node verdicts, const std::vector<PlayedMove>& moves);

}  // namespace drop7
