#include <algorithm>
#include <map>

#include "checks/plain/grid.h"
#include "checks/plain/network.h"
#include "drop7/error.h"

namespace drop7 {
namespace {

using InputFeatures = std::vector<InputFeature>;

int bit_of_number(int content) { return plain::is_numbered(content) ? 1 << (content - 1) : 0; }

void plain_numbers(const plain::Grid& grid, int /*counter*/, InputFeatures& out) {
  for (int column = 0; column < kColumns; ++column) {
    int in_column = 0;
    for (int level = 0; level < grid.height(column); ++level) {
      in_column |= bit_of_number(grid.at(column, level));
      const int left = grid.beside(column, level, -1);
      const int right = grid.beside(column, level, 1);
      if ((left == 0) == (right == 0)) continue;
      int in_run = 0;
      for (int other = column - left; other <= column + right; ++other)
        in_run |= bit_of_number(grid.at(other, level));
      out.push_back({128 * 8 + in_run * 7 + left + right, column, level});
    }
    out.push_back({in_column * 8 + grid.height(column), column});
  }
}

void plain_popping(const plain::Grid& grid, int /*counter*/, InputFeatures& out) {
  constexpr FeatureKind<5> kOfColumn{0, {8, 3, 4, 7, 2}};
  constexpr FeatureKind<4> kOfDisc{kOfColumn.end(), {10, 3, 3, 7}};
  std::map<int, int> popping;  // how many probes reach each origin
  std::map<int, int> inert;
  for (int column = 0; column < kColumns; ++column) {
    const int height = grid.height(column);
    if (height == kRows) continue;
    const plain::Probe probe = drop_probe(grid, column, height + 1);
    for (const int origin : probe.reached) ++popping[origin];
    for (const int origin : drop_probe(grid, column, plain::kInert).reached) ++inert[origin];
    out.push_back({kOfColumn(std::min(probe.popped - 1, 7), std::min(probe.cracked, 2),
                             std::min(probe.revealed, 3), height,
                             grid.run(column, height) == height + 1 ? 0 : 1),
                   column});
  }
  for (const auto& [origin, times] : popping) {
    if (origin < 0) continue;
    out.push_back({kOfDisc(grid.at(origin / 8, origin % 8), std::min(times, 2),
                           std::min(inert[origin], 2), origin % 8),
                   origin / 8, origin % 8});
  }
}

}  // namespace

std::vector<InputFeature> plain_input(const std::string& name, const Position& position) {
  static const std::map<std::string, void (*)(const plain::Grid&, int counter, InputFeatures&)>
      references = {
          {"numbers", plain_numbers},
          {"popping", plain_popping},
      };
  if (!references.contains(name)) throw UserError("the input " + name + " has no plain reference");
  InputFeatures features;
  references.at(name)(plain::Grid(position.board), position.moves_until_rise, features);
  std::sort(features.begin(), features.end());
  return features;
}

}  // namespace drop7
