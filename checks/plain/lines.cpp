
#include <algorithm>
#include <cmath>

#include "checks/plain/network.h"

namespace drop7 {
namespace {

constexpr int kCentre = kColumns / 2;
constexpr double kStep = 1.0 / kActivationScale;
constexpr double kHighestUnit = kMostUnit * kStep;

struct Rounding {
  bool on;

  double down(double x) const { return on ? std::floor(x / kStep) * kStep : x; }
  double nearest(double x) const { return on ? down(x + kStep / 2) : x; }
};

// One channel of the columns' lines or of the rows'.
struct Channel {
  Channel(int width, std::span<const double> lines, std::span<const double> mix_weights, int index)
      : is_of_rows(index >= LineLayout(width).rows.first_channel) {
    const auto read = [&](const auto& family) {
      const auto number = [&](int line) {
        return lines[family.at(line) + index - family.first_channel];
      };
      for (int line = 0; line < family.kLines; ++line) {
        halves[line / family.kPerHalf].push_back(number(line));
      }
      shared = number(family.kShared);
    };
    is_of_rows ? read(LineLayout(width).rows) : read(LineLayout(width).columns);
    for (int input = 0; input < kMixInputs; ++input)
      weights[input] = mix_weights[input * width + index];
  }

  // A column past the centre is the other half's.
  double line(int half, int index) const {
    if (!is_of_rows && index > kCentre) return halves[1 - half][kColumns - 1 - index];
    return index >= 0 && index < std::ssize(halves[half]) ? halves[half][index] : 0;
  }

  // Not clipped.
  double unit(int half, int index, Rounding rounding) const {
    double total = 0;
    for (std::size_t i = 0; i < halves[0].size(); ++i) {
      total += rounding.down((halves[0][i] + halves[1][i]) / 4);
    }
    const std::array inputs = {line(half, index),
                               line(half, index - 1),
                               line(half, index + 1),
                               is_of_rows ? line(1 - half, index) : line(half, index + 2),
                               total,
                               shared};
    double sum = 0;
    for (int i = 0; i < kMixInputs; ++i) sum += rounding.nearest(inputs[i] * weights[i]);
    return sum;
  }

  bool is_of_rows;
  std::array<std::vector<double>, 2> halves;
  double shared = 0;
  std::array<double, kMixInputs> weights{};
};

}  // namespace

std::vector<double> plain_lines(const ValueNetwork& network, const Position& position) {
  const LineLayout layout(network.shape().width);
  std::vector<double> lines(layout.size());
  const auto add = [&](Feature feature, const auto& family, int line) {
    for (int i = 0; i < family.channels; ++i) {
      lines[family.at(line) + i] += network.row(feature)[family.first_channel + i] * kStep;
    }
  };
  for (int half = 0; half < 2; ++half) {
    for (const auto& [feature, column, level] :
         placed_value_features(network, half == 0 ? position : mirrored(position))) {
      const bool is_pair = feature >= feature::kPair.first && feature < feature::kPair.end();
      if (column > kCentre || (is_pair && column == kCentre)) continue;
      if (column == kNowhere && half == 1) continue;
      add(feature, layout.columns,
          column == kNowhere ? ColumnLines::kShared : half * (kCentre + 1) + column);
      add(feature, layout.rows, level == kNowhere ? RowLines::kShared : half * kRows + level);
    }
  }
  return lines;
}

PlainProduct plain_product(int width, std::span<const double> lines,
                           std::span<const double> mix_weights, int channel, bool rounded) {
  const Rounding rounding{rounded};
  const Channel first(width, lines, mix_weights, channel);
  const LineLayout layout(width);
  const int channels = first.is_of_rows ? layout.rows.channels : layout.columns.channels;
  const Channel second(width, lines, mix_weights, channel + channels / 2);
  PlainProduct result;
  const auto clipped = [&](double unit) {
    result.clearance = std::min({result.clearance, std::abs(unit), std::abs(unit - kHighestUnit)});
    return std::clamp(unit, 0.0, kHighestUnit);
  };
  for (int half = 0; half < 2; ++half) {
    std::vector<double> products;
    for (int i = 0; i < std::ssize(first.halves[half]); ++i) {
      products.push_back(rounding.nearest(2 * clipped(first.unit(half, i, rounding)) *
                                          clipped(second.unit(half, i, rounding))));
      result.sum[half] += products.back();
    }
    result.sum[half] = rounding.down(result.sum[half] / 2);
    std::ranges::sort(products, std::greater());
    result.most[half] = products[0];
    if (products[0] > 0) result.clearance = std::min(result.clearance, products[0] - products[1]);
  }
  return result;
}

std::vector<std::array<int, 2>> product_channels(int width) {
  std::vector<std::array<int, 2>> pairs;
  const auto list = [&](const auto& family) {
    for (int i = 0; i < family.channels / 2; ++i) {
      pairs.push_back({family.first_channel + i, family.first_channel + family.channels / 2 + i});
    }
  };
  list(LineLayout(width).columns);
  list(LineLayout(width).rows);
  return pairs;
}

}  // namespace drop7
