// Means and contrasts written out, for people and for scripts.
#pragma once

#include "base/text/keys.h"
#include "base/text/table.h"
#include "stats/contrast.h"

namespace drop7 {

// Like "332,968 ± 7,712".
std::string mean_and_error_text(std::span<const double> values);

enum class Scores { kRaw, kAdjusted };
inline std::vector<std::string> names_of(Scores /*scores*/) { return {"raw", "adjusted"}; }

struct NamedContrast {
  std::string name;
  Scores scores = Scores::kRaw;
  Contrast contrast{};
  CandidateGate gate{};
};

// "passes", or "fails" and why.
std::string to_text(const CandidateGate& gate);

// Its name, what it was read on, and its figures. One that the games are too few to define is null.
Row contrast_row(const NamedContrast& named);
// Its name, what it was read on, and its corrected bounds.
Row corrected_row(const NamedContrast& named);

}  // namespace drop7
