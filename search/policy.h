#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "drop7/position.h"
#include "drop7/seeds.h"

namespace drop7 {

constexpr int kNoColumn = -1;

// Bit c stands for column c.
using ColumnSet = std::uint8_t;
constexpr ColumnSet kEveryColumn = 0x7f;

struct Decision {
  int column = kNoColumn;  // kNoColumn for a finished game, or if no allowed column is open
  std::array<std::optional<double>, kColumns> values{};  // in points, where the policy has one
  std::uint64_t work = 0;                                // moves simulated plus leaf calls
  int depth = 0;                                         // plies reached
  bool complete = true;  // false if the policy failed to answer, as an outside program can
};

// What a record must hold to say which policy played.
struct PolicyInfo {
  std::string name;                     // its full name, like fair-d3s7 or best (quick) [price=3]
  std::string model_sha256{};           // empty without a model or weights file
  std::vector<SeedRange> seeds_read{};  // what the model was trained, tuned or selected on
  std::map<std::string, double> parameters{};  // every exposed number, as it is set
  bool repeatable = true;                      // false if the clock can change a move
  // The share of luck to take off its scores where none is given or fitted. The best is near its
  // mean score over that of `best`; one too small only leaves some luck in.
  double usual_beta = 0.3;
  // How far a leaf's values may vary with their batch, as a share of the largest. A floating-point
  // library's do. Above 0 the policy is not repeatable, and is checked to this precision.
  double tolerance = 0;
  // make_policy and load_leaf fill these in. See search/record.h.
  std::string asked{};  // the name and settings that were typed, with no path
  std::string plays{};  // what the name stood for, like value-tree
};

// Maps a public position to a column. All members are safe to call from many threads at once.
class Policy {
 public:
  virtual ~Policy() = default;

  // Chooses among the open columns of `allowed`.
  virtual Decision decide_among(const Position& position, ColumnSet allowed) const = 0;
  Decision decide(const Position& position) const { return decide_among(position, kEveryColumn); }

  virtual PolicyInfo info() const = 0;
};

}  // namespace drop7
