// The `.d7l` file, laid out in docs/formats.md: labels by rising seed. Every failure is a
// UserError, and no memory grows with the file.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "base/files/file.h"
#include "base/files/sha256.h"
#include "base/runs/keyed_journal.h"
#include "base/text/document.h"
#include "search/tree/tree.h"

namespace drop7 {

// A label: a board, and what a search found it to be worth.

// As it lies in a file. See docs/formats.md.
struct Label {
  std::array<std::uint8_t, 25> halves;  // four bits each: the cells in text order, and the counter
  std::array<std::int8_t, kDiscs> codes;  // of each disc's luck
  float value;                            // in points, before the disc is known
  std::uint32_t seed;                     // of the game in which the search met it

  // Its disc is 1. Nothing if the label is not one that a search could have made.
  std::optional<Position> position() const;
  // What a disc, from 1 to 7, adds to the value.
  float luck(int disc) const;
};
static_assert(sizeof(Label) == 40);

Label make_label(const ExpandedBoard& board, std::uint32_t seed);

// Throws UserError if it has none.
Position position_of(const Label& label);

// One game in 32, by its seed alone, so that no later run learns what an earlier one held out.
bool is_held_out(std::uint32_t seed);

// All that decides a file's labels, but for how many games it has.
struct LabelSource {
  std::uint32_t first_seed = 0;
  int move_cap = kDefaultMoveCap;
  PolicyInfo labeller{};

  Node to_node() const;
};

struct LabelSummary {
  LabelSource source;
  std::uint64_t games = 0;
  std::uint64_t labels = 0;
  std::string checksum{};  // in hexadecimal

  SeedRange seeds() const { return {source.first_seed, games}; }
};

using VisitLabels = std::function<void(std::span<const Label>)>;

// Passes on every label, in order, and only then knows whether the file is whole.
LabelSummary read_labels(ByteSource& in, const VisitLabels& visit);

// A verified file, to read in any order and on any thread.
class LabelFile {
 public:
  LabelFile(const fs::path& path, const VisitLabels& visit);

  const LabelSummary& summary() const { return summary_; }

  void read(std::uint64_t first, std::span<Label> labels) const;

 private:
  InputFile file_;
  LabelSummary summary_;
};

// Grows a file game by game, under a name that is not yet its own. A journal has an entry for each
// game, with the size and the checksum of its labels.
class LabelWriter {
 public:
  LabelWriter(const fs::path& partial, const LabelSource& source);

  // Takes the labels of the next seed, and returns their entry.
  std::string add_game(std::string_view labels);
  // Takes them from where an earlier writer left them, unless they do not match the entry.
  bool take_up_game(const std::string& entry);
  void finish(const fs::path& path);
  const LabelSummary& summary() const { return summary_; }

  // Makes the entries for a file that was begun before journals had them.
  static void enter_unchecked_games(const fs::path& partial, KeyedJournal& journal);

 private:
  void count_game(std::string_view labels);

  LabelSummary summary_;
  AppendFile file_;
  InputFile earlier_;
  std::uint64_t size_ = 0;  // up to the end of the last game
  Sha256 digest_;
};

}  // namespace drop7
