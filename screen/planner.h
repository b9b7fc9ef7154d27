#pragma once

// The games and the time that it takes to see an effect.

#include "screen/experiment.h"

namespace drop7 {

// What a pilot, or an earlier run, says of one contrast.
struct Spread {
  std::string contrast;
  double sd = 0;                             // of the paired differences, in points
  std::size_t family = 1;                    // the contrasts that are read together
  int judge_depth = 0;                       // 0 for raw scores
  std::optional<std::size_t> games{};        // that the sd was read on
  std::optional<double> seconds_per_seed{};  // for all of the arms, on one thread
};

// For each contrast: raw, and adjusted too if luck was judged, at `judge_seconds` a move.
std::vector<Spread> spreads_of(const Design& design, const std::vector<ArmGames>& arms,
                               double judge_seconds = 0);

// Timed here and now, with the built-in network, since a run does not record it.
double judge_seconds_per_move(int depth);

// Plays every arm on a fresh tuning lease, and judges any luck at both depths. Throws UserError.
std::vector<Spread> pilot_spreads(const Experiment& experiment, std::uint64_t games,
                                  const fs::path& ledger, int threads);

struct Forecast {
  double games = 0;  // for 80% power
  double effect_in_sd = 0;
  // Expected of a sequential screen that states that effect, if it is real and if there is none.
  double sequential_games_if_real = 0;
  double sequential_games_if_none = 0;
};

// Both must be above 0.
Forecast forecast(double sd, double effect, std::size_t family = 1);

std::string forecast_text(const std::vector<Spread>& spreads, double effect, int threads);

}  // namespace drop7
