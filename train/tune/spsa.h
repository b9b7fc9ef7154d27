#pragma once

// Simultaneous perturbation stochastic approximation: every number is nudged at once, both ways,
// and all of them then move toward the side that scored more.

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "search/parameter.h"

namespace drop7 {

using Parameters = std::map<std::string, double>;

// A number that is being tuned.
struct Knob {
  std::string name;
  double value = 0;
  double step = 0;  // the size of its first nudge
  double least = 0;
  double most = 0;
  Parameter declared{};  // which bounds it too

  // Its value after so many steps, as far as the bounds allow.
  double after(double steps) const;
};

// Each text is NAME, NAME:STEP or NAME:STEP:LEAST:MOST, for one of `exposed`. By default the step
// is a quarter of the value, and the value keeps its sign. Throws UserError.
std::vector<Knob> parse_knobs(const std::vector<std::string>& texts, const Parameters& exposed,
                              const std::vector<Parameter>& declared = {});

// As the policy takes them: whole numbers are rounded.
Parameters values_of(const std::vector<Knob>& knobs);

// The same, with each knob nudged by its sign times `steps`. A whole number moves by at least 1.
Parameters nudged(std::vector<Knob> knobs, const std::vector<double>& signs, double steps);

// A difference of more standard errors than this moves the numbers no further.
constexpr double kMostErrors = 3;

struct SpsaSchedule {
  int iterations = 200;
  double rate = 0.2;  // steps moved at first for each standard error of difference
};

// Plays the first against the second on new seeds, and returns the paired differences.
using Match = std::function<std::vector<double>(const Parameters&, const Parameters&)>;

// `iteration` counts from 0 and fixes the nudges, so a resumed run takes the same path.
void spsa_step(std::vector<Knob>& knobs, int iteration, const SpsaSchedule& schedule,
               const Match& match);

}  // namespace drop7
