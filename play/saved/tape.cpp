#include "play/saved/tape.h"

#include <fmt/format.h>

#include <algorithm>

#include "play/saved/followed.h"

namespace drop7 {
namespace {

void require_word(const Node& node, const char* word) {
  if (!same_key(node.text(), word))
    node.fail(fmt::format("the {} is {}, and this program reads only '{}'", node.key(),
                          in_quotes(node.text()), word));
}

const std::vector<Node>& one_a_move(const Node& list, std::size_t moves) {
  if (list.items().size() != moves)
    list.fail(fmt::format("{} holds {}, for {}", in_quotes(list.key()), list.items().size(),
                          counted(moves, "move")));
  return list.items();
}

template <class Item>
bool begins(const std::vector<Item>& part, const std::vector<Item>& whole) {
  return std::ranges::mismatch(part, whole).in1 == part.end();
}

// Throws UserError unless the game ends at its last move, having used every row.
SavedGame played_out(SavedGame game, ScriptedRound tape) {
  const std::size_t rows = tape.latent_rows.size();
  tape.latent_rows.resize(2 + tape.maximum_moves / kMovesPerRise, {1, 1, 1, 1, 1, 1, 1});
  game.origin.round = std::make_shared<ScriptedRound>(std::move(tape));
  std::size_t rows_used = 1;
  AnyGame again(game.origin);
  while (again.moves() < game.moves()) {
    again.play(game.column(again.moves()));
    if (again.position().moves_until_rise == kMovesPerRise && ++rows_used > rows)
      throw UserError(
          fmt::format("move {}: 'coveredRows' lacks the row that rises", again.moves()));
  }
  if (!again.position().is_finished())
    throw UserError(fmt::format("the game is not over at its last move, {}", game.moves()));
  if (rows_used != rows)
    throw UserError(fmt::format("'coveredRows' holds {}, and the game has {}", counted(rows, "row"),
                                rows_used));
  return as_seen(game);
}

}  // namespace

SavedGame read_tape(const Node& root, const std::vector<SharedRound>& rounds) {
  require_word(root.at("format"), "drop7-recorded-game-v2");
  require_word(root.at("ruleset"), "drop7-hardcore-5-v1");
  const std::vector<Node>& columns = root.at("columns").items();
  if (columns.empty() || columns.size() > kLongestSavedGame)
    root.at("columns").fail("a tape has 1 to " + with_commas(kLongestSavedGame) + " moves");

  SavedGame game{{}, {"tape", true}};
  ScriptedRound tape{"", "", static_cast<int>(columns.size()), {}, {}};
  const std::vector<Node>& discs = one_a_move(root.at("discs"), columns.size());
  for (std::size_t move = 0; move < columns.size(); ++move) {
    reading(fmt::format("move {}", move + 1), [&] {
      game.add(static_cast<int>(columns[move].integer(0, kColumns - 1)));
      tape.discs.push_back(static_cast<std::uint8_t>(discs[move].integer(1, kDiscs)));
    });
  }
  if (const Node* latent = root.find("dropLatentValues")) {
    for (const Node& value : one_a_move(*latent, columns.size())) {
      if (value.kind() != Node::Kind::kNull) value.fail("no cover is dropped in Hardcore mode");
    }
  }
  for (const Node& row : root.at("coveredRows").items())
    tape.latent_rows.push_back(read_hidden_row(row));

  game = played_out(game, tape);
  for (const SharedRound& round : rounds) {
    if (tape.maximum_moves > round->maximum_moves || !begins(tape.discs, round->discs) ||
        !begins(tape.latent_rows, round->latent_rows))
      continue;
    game.origin = {.round = round};
    break;
  }
  return game;
}

}  // namespace drop7
