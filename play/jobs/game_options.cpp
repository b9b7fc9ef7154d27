#include "play/jobs/game_options.h"

#include "base/text/text.h"
#include "drop7/error.h"
#include "drop7/typed.h"
#include "play/ledger/ledger.h"
#include "search/root.h"

namespace drop7 {

std::vector<Option> PositionOptions::add_to(Fields& fields) {
  return {fields
              .option("--board", board,
                      "49 cells from the top row, spaced as you like: 0 empty, 1-7 discs, 8 solid, "
                      "9 cracked")
              .value_name("DIGITS"),
          fields.option("--next", next_disc, "The disc to drop").value_name("1-7"),
          fields.option("--rise", moves_until_rise, "The moves until the rise").value_name("1-5")};
}

Position PositionOptions::position() const {
  return typed_position(board, next_disc, moves_until_rise);
}

Option add_columns_option(Fields& fields, ColumnSet& columns, const std::string& help) {
  const auto take = [&columns](const std::string& text) {
    columns = 0;
    for (const int column : typed_columns(text, true)) columns |= 1 << column;
  };
  const auto value = [&columns] {
    std::vector<std::string> list;
    for (int column = 0; column < kColumns; ++column) {
      if (contains(columns, column)) list.push_back(std::to_string(column));
    }
    return join(list, ",");
  };
  return fields.custom("--columns", help + ", like 0,2,4-6", take, value).value_name("LIST");
}

Option add_moves_option(Fields& fields, std::string& columns, const std::string& help) {
  const auto take = [&columns](const std::string& text) {
    const std::vector<int> typed = typed_columns(text, false);
    if (typed.size() > kLongestReplay)
      throw UserError("a replay holds at most " + counted(kLongestReplay, "move"));
    columns.assign(typed.begin(), typed.end());
  };
  const auto value = [&columns] { return text_or_null(SavedGame{{}, {}, columns}.digits()); };
  return fields.custom("--columns", help, take, value).value_name("DIGITS");
}

GameOptions::Added GameOptions::add_to(Fields& fields) {
  const Option by_seed = fields.seed(
      "--seed", seed, "One game's seed. With --board, it gives the discs from that position on");
  const Option by_round =
      fields
          .option("--round", round,
                  "In place of a seed: gauntlet-01 to gauntlet-08, or a round's file")
          .excludes(by_seed);
  const std::vector<Option> parts = position.add_to(fields);
  parts[0].excludes(by_round);
  for (const Option& part : {parts[1], parts[2]}) parts[0].needs(part.needs(parts[0]));
  return {by_seed, by_round, parts[0]};
}

Option GameOptions::add_files(Fields& fields, const Added& added, const std::string& help) {
  return fields.option("--game", files, help)
      .value_name("FILE")
      .excludes(added.seed)
      .excludes(added.board)
      .at_resume(AtResume::kFree);
}

std::vector<SavedGame> GameOptions::games(std::uint32_t usual_seed) const {
  Origin origin{.round = round.empty() ? nullptr : load_round(round)};
  std::vector<SavedGame> read;
  read.reserve(files.size());
  for (const fs::path& file : files) read.push_back(read_game_on(file, origin.round));
  if (!read.empty()) return read;
  if (!origin.round) origin.seed = seed.value_or(usual_seed);
  if (!position.board.empty() && origin.start.emplace(position.position()).is_finished())
    throw UserError("the board is full");
  const SavedGame game{origin, {"given columns", true}, columns};
  game.standing();  // so that a column that cannot be played is refused before the seed is entered
  return {game};
}

SavedGame GameOptions::only_game(std::uint32_t usual_seed) const {
  if (files.size() > 1) throw UserError("this command takes one --game");
  return games(usual_seed).front();
}

Option add_db_option(Fields& fields, fs::path& db) {
  return fields.option("--db", db, "The leaderboard")
      .value_name("FILE")
      .default_text("~/.local/share/drop7/leaderboard.sqlite");
}

void record_game_read(const Origin& origin, bool allow_protected_seeds, const fs::path& ledger,
                      const std::string& role, const std::string& purpose) {
  if (!origin.seed) return;
  require_playable({*origin.seed, 1}, allow_protected_seeds);
  record_read(ledger, {*origin.seed, 1}, role, purpose);
}

}  // namespace drop7
