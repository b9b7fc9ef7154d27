#include "analysis/losses.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace drop7 {
namespace {

template <class BandOf>
LossSplit split_by(const std::vector<Loss>& losses, const char* key, const char* title,
                   const std::vector<std::string>& names, const BandOf& band_of) {
  LossSplit result{key, title, {}};
  for (const std::string& name : names) result.bands.push_back({name});
  double total = 0;
  for (const Loss& loss : losses) {
    LossBand& band = result.bands.at(band_of(loss));
    ++band.moves;
    band.mean += loss.points;
    total += loss.points;
  }
  for (LossBand& band : result.bands) {
    band.share = total > 0 ? band.mean / total : 0;
    band.mean /= static_cast<double>(std::max<std::uint64_t>(band.moves, 1));
  }
  return result;
}

}  // namespace

MeanAndError mean_loss(const std::vector<Loss>& losses) {
  if (losses.empty()) return {};
  const auto count = static_cast<double>(losses.size());
  double sum = 0;
  for (const Loss& loss : losses) sum += loss.points;
  std::map<std::uint64_t, double> excess;
  for (const Loss& loss : losses) excess[loss.game] += loss.points - sum / count;
  if (excess.size() < 2) return {sum / count};
  double squares = 0;
  for (const auto& [game, points] : excess) squares += points * points;
  const auto games = static_cast<double>(excess.size());
  return {sum / count, std::sqrt(squares * games / (games - 1)) / count};
}

std::string to_text(const MeanAndError& figure) {
  return with_commas(figure.mean) +
         (figure.standard_error ? " ± " + with_commas(*figure.standard_error) : "");
}

std::vector<LossSplit> split_losses(const std::vector<Loss>& losses) {
  const auto tallest = [](const Loss& loss) {
    int height = 2;
    for (int column = 0; column < kColumns; ++column)
      height = std::max(height, loss.position.board.height(column));
    return height - 2;
  };
  const auto size = [](const Loss& loss) {
    return std::ranges::count_if(std::array{0, 1000, 5000, kRisePoints},
                                 [&](int edge) { return loss.points > edge; });
  };
  return {split_by(losses, "by_height", "tallest column", {"up to 2", "3", "4", "5", "6", "7"},
                   tallest),
          split_by(losses, "by_rise", "moves until the rise", {"1", "2", "3", "4", "5"},
                   [](const Loss& loss) { return loss.position.moves_until_rise - 1; }),
          split_by(losses, "by_size", "size of the loss",
                   {"none", "to 1,000", "to 5,000", "to 17,000", "over 17,000"}, size)};
}

Table band_table(const LossSplit& split) {
  Table table;
  for (const LossBand& band : split.bands)
    table.push_back({{"band", split.title, band.name},
                     {"moves", "moves", band.moves},
                     {"mean", "loss a move", band.mean},
                     {"share", "of all loss", band.share, percent<0>}});
  return table;
}

void add_splits(Node& node, const std::vector<LossSplit>& splits) {
  for (const LossSplit& each : splits) node.add(each.key, table_node(band_table(each)));
}

std::string splits_text(const std::vector<LossSplit>& splits) {
  std::string text;
  for (const LossSplit& each : splits) text += '\n' + table_text(band_table(each));
  return text;
}

}  // namespace drop7
