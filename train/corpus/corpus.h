#pragma once

// Games for a survival network to learn from. A corpus keeps each game's seed and columns, a byte a
// move, and its rows are made by playing the game again.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/files/path.h"
#include "base/files/stream.h"
#include "drop7/position.h"
#include "drop7/seeds.h"
#include "play/jobs/mixed_games.h"
#include "play/moves.h"

namespace drop7 {

// A position in which the policy chose, not chance, and what became of the game.
struct CorpusRow {
  Position position;
  int moves_left = 0;        // the coming move included
  int rises_left = 0;        // that were survived
  std::uint8_t cleared = 0;  // by the coming move
  std::uint8_t revealed = 0;
  bool censored = false;  // the game was stopped, so it lasted at least that long
};

// Throws UserError if a move is illegal.
void append_rows(const SavedGame& game, std::vector<CorpusRow>& rows);

// 80, 10 and 10 in a hundred, by seed, so that a game is on the same side in every corpus.
enum class Split { kTraining, kValidation, kTest };
Split split_of(std::uint32_t seed);

struct CorpusHeader {
  SeedRange seeds;     // a game for each, in order
  std::string recipe;  // who played
};

// The `.d7c` file, laid out in docs/formats.md. Both stream, and throw UserError.
void write_corpus(const fs::path& path, const CorpusHeader& header,
                  const std::function<void(const VisitGame& add)>& produce);
// `in` is already decompressed.
CorpusHeader read_corpus(ByteSource& in, const VisitGame& visit);
CorpusHeader read_corpus(const fs::path& path, const VisitGame& visit);

}  // namespace drop7
