// Means and contrasts written out, for people and for scripts.
#pragma once

#include "base/text/keys.h"
#include "base/text/table.h"
#include "stats/replicates.h"

namespace drop7 {

// Like "332,968 ± 7,712".
std::string mean_and_error_text(std::span<const double> values);

enum class Scores { kRaw, kAdjusted };
inline std::vector<std::string> names_of(Scores /*scores*/) { return {"raw", "adjusted"}; }

// What a contrast reads of each game: its score, its length, its clears or reveals a move, or the
// mean number of discs on its board.
enum class Metric { kScore, kMoves, kClears, kReveals, kOccupancy };
inline std::vector<std::string> names_of(Metric /*metric*/) {
  return {"score", "moves", "clears", "reveals", "occupancy"};
}

// With its sign, and as many digits as the metric needs.
NumberStyle difference_style(Metric metric);

struct NamedContrast {
  std::string name;
  Scores scores = Scores::kRaw;
  Contrast contrast{};
  CandidateGate gate{};
  Metric metric = Metric::kScore;
  std::optional<ReplicatedMean> replicated{};  // if an arm's model was trained several times
};

// "passes", or "fails" and why.
std::string to_text(const CandidateGate& gate);

// Its name, what it was read on, and its figures. One that the games are too few to define is null.
Row contrast_row(const NamedContrast& named);
// Its name, what it was read on, and its corrected bounds.
Row corrected_row(const NamedContrast& named);

}  // namespace drop7
