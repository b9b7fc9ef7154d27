// Points lost by moves, and where they are lost.
#pragma once

#include <string>
#include <vector>

#include "base/text/table.h"
#include "drop7/position.h"

namespace drop7 {

struct Loss {
  Position position;
  double points = 0;
  std::uint64_t game = 0;  // losses of one game are not independent
};

struct MeanAndError {
  double mean = 0;
  std::optional<double> standard_error{};  // by games, if there are two
};
MeanAndError mean_loss(const std::vector<Loss>& losses);
std::string to_text(const MeanAndError& figure);

struct LossBand {
  std::string name;
  std::uint64_t moves = 0;
  double mean = 0;
  double share = 0;  // of all the points lost
};

struct LossSplit {
  std::string key;  // for JSON
  std::string title;
  std::vector<LossBand> bands;
};

// By the tallest column, by the moves until the rise, and by the size of the loss.
std::vector<LossSplit> split_losses(const std::vector<Loss>& losses);
// A row for each band.
Table band_table(const LossSplit& split);
void add_splits(Node& node, const std::vector<LossSplit>& splits);
std::string splits_text(const std::vector<LossSplit>& splits);

}  // namespace drop7
