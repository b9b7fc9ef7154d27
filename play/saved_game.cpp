#include "play/saved_game.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files/sha256.h"

namespace drop7 {

bool Aids::was_hinted(const PlayedMove& move) const {
  return std::ranges::count(hints, Aid{move.number + 1, move.before, move.decision.column}) != 0;
}

Aid SavedGame::take_back() {
  const int last = column(columns.size() - 1);
  columns.pop_back();
  if (origin.is_seen()) origin.seen.pop_back();
  return {moves() + 1, standing().position(), last};
}

std::string SavedGame::digits() const {
  std::string text;
  for (int move = 0; move < moves(); ++move) text += static_cast<char>('0' + column(move));
  return text;
}

void SavedGame::add_digits(std::string_view digits) {
  for (const char digit : digits) add(digit - '0');
}

AnyGame SavedGame::standing() const {
  AnyGame game(origin);
  while (game.moves() < moves()) game.play(column(game.moves()));
  return game;
}

bool SavedGame::is_over() const {
  return origin.is_seen() ? standing().position().is_finished() : !standing().can_move();
}

std::vector<PlayedMove> SavedGame::played() const {
  std::vector<PlayedMove> all;
  all.reserve(columns.size());
  for (AnyGame game(origin); game.moves() < moves();) {
    // The members are made in order, so the move is played between the two positions.
    const int chosen = column(game.moves());
    all.push_back({game.moves(), game.position(), {chosen}, game.play(chosen), game.position()});
  }
  return all;
}

std::string SavedGame::checksum() const {
  Sha256 digest;
  for (const PlayedMove& move : played()) {
    digest.write_text(fmt::format("{}{}:{}:{}", move.number == 0 ? "" : "|", move.decision.column,
                                  move.result.points, to_text(move.after.board)));
  }
  return digest.hex().substr(0, 16);
}

}  // namespace drop7
