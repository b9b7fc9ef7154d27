// One game as fields: where its chance comes from, or its file.
#pragma once

#include "play/jobs/position_options.h"
#include "play/saved/game_file.h"

namespace drop7 {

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
