#pragma once

// The tables played one ply.

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "drop7/move.h"
#include "ntuple/tables.h"

namespace drop7 {

constexpr int kDirectSamples = 7;

inline float rises_paid(const MoveResult& move) {
  return static_cast<float>(move.points) / static_cast<float>(kRisePoints);
}

struct DirectChoice {
  int column = -1;  // if the game is finished or no allowed column is open
  std::array<std::optional<float>, kColumns> rises{};
  int work = 0;  // moves simulated plus boards valued
};

// Keeps its buffers between moves, so each thread needs its own.
class DirectPlayer {
 public:
  explicit DirectPlayer(int reveal_samples = kDirectSamples) : samples_(reveal_samples) {}

  // Bit c of `allowed` stands for column c.
  DirectChoice choose(const Tables& tables, const Position& position, unsigned allowed = ~0U);

 private:
  struct Outcome {
    float paid;
    int board;  // in boards_, or -1 if the game ended
  };

  // Returns the number of outcomes added.
  template <class Count>
  int sample_column(const Position& position, int column, std::uint32_t node, Count samples);

  int samples_;
  std::vector<Outcome> outcomes_;
  std::vector<Position> boards_;
  std::vector<float> values_;
};

}  // namespace drop7
