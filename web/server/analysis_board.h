// The routes of the analysis board. They keep nothing: a position is `board`, `next` and `rise` in
// the address, and a game from it is `moves`, in the digits of play/saved/followed.h.
#pragma once

#include "web/server/call.h"
#include "web/server/engine.h"

namespace drop7::web {

Node analyse_position(Engine& engine, const Call& call);
// How a policy might go on after `column`.
Node line_of_play(Engine& engine, const Call& call);
Node roll_position_out(Engine& engine, const Call& call);

Node follow_game(const Call& call);
Node review_followed(Engine& engine, const Call& call);
Node file_of_followed(const Call& call);
// Of the file in the body.
Node digits_of_file(const Call& call);

// For a game that is only watched.
Node film_and_digits(const SavedGame& game);

}  // namespace drop7::web
