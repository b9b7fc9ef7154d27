// One position or one game as fields: its board, its moves, where its chance comes from, or its
// file.
#pragma once

#include <string>
#include <vector>

#include "base/text/fields.h"
#include "play/saved/game_file.h"
#include "search/policy.h"

namespace drop7 {

// --board, --next and --rise.
struct PositionOptions {
  std::string board;
  std::string next_disc;
  std::string moves_until_rise;

  std::vector<Option> add_to(Fields& fields);
  bool is_whole() const {
    return !board.empty() && !next_disc.empty() && !moves_until_rise.empty();
  }
  // Throws UserError.
  Position position() const;
};

// --columns, like 0,2,4-6.
Option add_columns_option(Fields& fields, ColumnSet& columns, const std::string& help);

// --columns, like 3324.
Option add_moves_option(Fields& fields, std::string& columns, const std::string& help);

// A move takes some 4 KB of a replay's page.
constexpr int kLongestReplay = 10'000;

// Below the seeds that the ledger hands out, so that a casual game spoils no fresh block.
constexpr SeedRange kCasualSeeds = {0x0f000000, 0x01000000};

// --seed, --round, and --board with --next and --rise; and where a command adds them, --columns and
// --game. Every member throws UserError.
struct GameOptions {
  std::optional<std::uint32_t> seed;
  std::string round;
  PositionOptions position;
  std::string columns;  // as a SavedGame holds them
  std::vector<fs::path> files;

  struct Added {
    Option seed;
    Option round;
    Option board;

    // Returns `other`, which may then go with none of these.
    Option exclude(Option other) const {
      return other.excludes(seed).excludes(round).excludes(board);
    }
  };
  Added add_to(Fields& fields);
  // --round may go with a file, and names the round that it must be of.
  Option add_files(Fields& fields, const Added& added, const std::string& help);

  bool given() const { return seed || !round.empty() || !position.board.empty() || !files.empty(); }
  // Those of the files; or else one, with any columns. A position with no seed gets `usual_seed`.
  std::vector<SavedGame> games(std::uint32_t usual_seed = kCasualSeeds.start) const;
  SavedGame only_game(std::uint32_t usual_seed = kCasualSeeds.start) const;
};

constexpr const char* kWhichGame = "--seed SEED, --round NAME, --board with --next and --rise";

// --db. The path stays empty for the user's own leaderboard.
Option add_db_option(Fields& fields, fs::path& db);

// If it has a seed: refuses a protected one, and enters it in the ledger.
void record_game_read(const Origin& origin, bool allow_protected_seeds, const fs::path& ledger,
                      const std::string& role, const std::string& purpose);

}  // namespace drop7
