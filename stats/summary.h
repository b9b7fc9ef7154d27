// Means and contrasts written out, for people and for scripts.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/text/document.h"
#include "stats/contrast.h"

namespace drop7 {

// Like "332,968 ± 7,712".
std::string mean_and_error_text(std::span<const double> values);

// A figure that the games are too few to define is null.
Node contrast_node(const Contrast& contrast, const CandidateGate& gate);
// "passes", or "fails" and why.
std::string to_text(const CandidateGate& gate);

struct NamedContrast {
  std::string name;
  Contrast contrast;
  CandidateGate gate;
};
std::string contrast_table(const std::vector<NamedContrast>& contrasts);

}  // namespace drop7
