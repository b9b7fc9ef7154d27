#include "train/corpus/export.h"

#include <array>
#include <cmath>

#include "base/text/document.h"
#include "drop7/cells.h"
#include "play/game.h"

namespace drop7 {
namespace {

void write_board(ByteSink& sink, const Board& board) {
  std::array<std::uint8_t, kCells> cells{};
  write_cells(board, cells.data());
  sink.write_bytes(std::as_bytes(std::span(cells)));
}

}  // namespace

void ExportFile::add(const SavedGame& game) {
  const std::vector<PlayedMove> moves = game.played();
  std::int64_t to_come = 0;
  for (const PlayedMove& move : moves) to_come += move.result.points;
  for (const PlayedMove& move : moves) {
    write_board(board_, move.before.board);
    next_disc_.write(move.before.next_disc);
    moves_until_rise_.write(move.before.moves_until_rise);
    column_.write<std::uint8_t>(move.decision.column);
    points_.write<std::int32_t>(move.result.points);
    points_to_come_.write(to_come);
    to_come -= move.result.points;
    seed_.write(game.seed());
    game_.write(games_);
    move_.write<std::int32_t>(move.number + 1);
    for (int column = 0; column < kColumns; ++column)
      values_.write(game.values.empty() ? NAN : game.values.at(move.number * kColumns + column));
    write_board(board_after_, move.after.board);
    moves_until_rise_after_.write(move.after.moves_until_rise);
    cleared_.write<std::uint8_t>(move.result.cleared);
    revealed_.write<std::uint8_t>(move.result.revealed);
    over_.write(move.result.over);
    random_.write(game.is_imposed(move.number));
    censored_.write(!moves.back().result.over);
  }
  rows_ += moves.size();
  ++games_;
}

void ExportFile::commit(const std::string& seeds, const std::string& players) {
  constexpr std::size_t kLongestList = 8000;  // a zip file's comment is short
  file_.commit(to_json_line(Node::table({{"format", "drop7-export"},
                                         {"version", 1},
                                         {"seeds", seeds.substr(0, kLongestList)},
                                         {"players", players.substr(0, kLongestList)}})));
}

}  // namespace drop7
