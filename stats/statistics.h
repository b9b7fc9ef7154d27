#pragma once

// Means, quantiles and bounds. The figures equal NumPy's to the last digit, so the order of
// additions is fixed.

#include <span>
#include <vector>

#include "stats/contrast.h"

namespace drop7 {

// Each is 0 where there are too few values to define it.
double mean_of(std::span<const double> values);
double sd_of(std::span<const double> values);  // with n - 1
double standard_error_of(std::span<const double> values);
// Linear between the two neighbours of position p × (count - 1).
double quantile_of(std::vector<double> values, double p);

// The value that Student's t exceeds with probability `alpha`.
double student_t_quantile(double alpha, std::size_t degrees_of_freedom);
// Of the mean of at least two values.
double t_lower_bound(std::span<const double> values, double alpha = kAlpha);

std::vector<double> differences_of(std::span<const double> candidate,
                                   std::span<const double> reference);

struct PairedScores {
  std::vector<double> candidate;
  std::vector<double> reference;

  std::vector<double> differences() const { return differences_of(candidate, reference); }
};

// The games that show a true difference of `effect` four times in five, with bounds corrected for a
// `family` of contrasts; and the reverse, for one.
double games_needed(double sd, double effect, std::size_t family = 1);
double visible_effect(double sd, double games);

}  // namespace drop7
