// A paired contrast, its verdict and its gate. The figures equal NumPy's to the last digit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace drop7 {

constexpr double kAlpha = 0.05;  // of each one-sided bound

constexpr int kMaxResamples = 1'000'000;

struct BootstrapSettings {
  std::uint64_t seed = 0xb0071eaf;
  int resamples = 20'000;
};

enum class Verdict { kSupported, kRefuted, kInconclusive };
std::string to_text(Verdict verdict);

struct Bounds {
  double bootstrap_lower = 0;
  double bootstrap_upper = 0;
  double t_lower = 0;
};

// Inconclusive without bounds.
Verdict verdict_of(const std::optional<Bounds>& bounds);

struct Contrast {
  std::size_t games = 0;
  double mean = 0;
  double sd = 0;
  double floor = 0;
  double first_half = 0;
  double second_half = 0;
  // Between arms these count the games as played, even if the other figures are of adjusted scores.
  std::size_t wins = 0;
  std::size_t ties = 0;
  std::size_t losses = 0;
  std::size_t identical = 0;  // the ties in which the arms played the same game, move for move
  // Fewer than two games have no bounds.
  std::optional<Bounds> bounds;
  // At kAlpha / family, so that they hold for all of a family's contrasts at once (Bonferroni).
  std::optional<Bounds> corrected;

  // Sets the wins, ties and losses by the signs of these.
  void count_signs(std::span<const double> differences);
  Verdict verdict() const { return verdict_of(bounds); }
};

// `differences` are candidate less reference, in seed order. `family` counts the contrasts that are
// read together, this one included.
Contrast contrast_of(std::span<const double> differences, const BootstrapSettings& bootstrap = {},
                     std::size_t family = 1);

struct CandidateGate {
  bool lower_bounds = false;
  bool halves = false;
  bool lower_quartile = false;
  bool sound_decisions = false;

  bool passes() const { return lower_bounds && halves && lower_quartile && sound_decisions; }
};

// `candidate` and `reference` are raw scores, even if the contrast is of adjusted ones: the
// quartile is there to guard the real bad games. `forfeited` counts those of every arm.
CandidateGate gate_of(const Contrast& contrast, std::span<const double> candidate,
                      std::span<const double> reference, std::uint64_t forfeited);

}  // namespace drop7
