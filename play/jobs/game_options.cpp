#include "play/jobs/game_options.h"

#include <fmt/format.h>

#include "play/ledger/ledger.h"

namespace drop7 {

GameOptions::Added GameOptions::add_to(Fields& fields) {
  const Option by_seed =
      fields.seed("--seed", seed, "One game's seed; with --board, of the chance from there on");
  const Option by_round =
      fields.option("--round", round, "Or gauntlet-01 to gauntlet-08, or a round's file")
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
