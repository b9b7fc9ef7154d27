#include "search/leaf.h"

#include <algorithm>
#include <vector>

namespace drop7 {
namespace {

constexpr std::size_t kBatch = 1024;  // boards; their positions and values stay in the cache

void evaluate_once(const Leaf& leaf, std::span<const Position> positions,
                   std::span<DiscValues> values) {
  std::array<double, kBatch> once;
  leaf.evaluate(positions, std::span(once).first(positions.size()));
  for (std::size_t i = 0; i < positions.size(); ++i) values[i].fill(once[i]);
}

void evaluate_each(const Leaf& leaf, std::span<const Position> positions,
                   std::span<const DiscSet> wanted, std::span<DiscValues> values) {
  std::vector<Position> dealt;
  std::vector<double*> places;
  dealt.reserve(positions.size() * kDiscs);
  places.reserve(positions.size() * kDiscs);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    for (unsigned discs = wanted[i]; discs != 0; discs &= discs - 1) {
      const int index = std::countr_zero(discs);
      dealt.emplace_back(positions[i]).next_disc = static_cast<std::uint8_t>(index + 1);
      places.push_back(&values[i][index]);
    }
  }
  std::vector<double> results(dealt.size());
  leaf.evaluate(dealt, results);
  for (std::size_t i = 0; i < results.size(); ++i) *places[i] = results[i];
}

}  // namespace

void Leaf::evaluate_discs(std::span<const Position> positions, std::span<const DiscSet> wanted,
                          std::span<DiscValues> values) const {
  for (std::size_t first = 0; first < positions.size(); first += kBatch) {
    const auto batch = positions.subspan(first, std::min(kBatch, positions.size() - first));
    if (reads_next_disc()) {
      evaluate_each(*this, batch, wanted.subspan(first), values.subspan(first));
    } else {
      evaluate_once(*this, batch, values.subspan(first));
    }
  }
}

void Leaf::evaluate_with_errors(std::span<const Position> positions, std::span<double> values,
                                std::span<double> errors) const {
  evaluate(positions, values);
  std::ranges::fill(errors, kUsualLeafError);
}

double Leaf::value_of(const Position& position) const {
  double value = 0;
  evaluate({&position, 1}, {&value, 1});
  return value;
}

}  // namespace drop7
