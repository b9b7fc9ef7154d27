#include "search/tree/leaf_error.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "drop7/move.h"
#include "search/one_ply.h"
#include "search/wrapped_leaf.h"

namespace drop7 {
namespace {

// Games of strong play, one after another, with the discs and reveals of kChance. A leaf agrees
// with itself on the boards of its own play, however weak that is, so those would show little.
constexpr std::uint32_t kChance = 0x4552524f;
constexpr std::string_view kColumnsPlayed =
    "341126504610414666606306211604604466666355356466465455551211501554565353265633312223324225"
    "625246663261162105135161666660621000222631610206232354626620366006202606616103663035626636"
    "601125115551561006615551555161163336555332232360043354135302513034000555030550003524232122"
    "551155166006303341505454142400445005010042452520512102565000004043505113205120505105500115"
    "520301151525320561052146561564435311554036134332664412121416304530646305222442406341221361"
    "346451645150454534540500453204400420404552520255060541561415614515161615616651012116515035";

constexpr Race kRace{.first = kDiscs, .most = kDiscs, .margin = 0};

struct FlatErrorLeaf final : WrappedLeaf {
  FlatErrorLeaf(std::shared_ptr<const Leaf> leaf, double its_error)
      : WrappedLeaf(std::move(leaf)), error(its_error) {}

  void evaluate_with_errors(std::span<const Position> positions, std::span<double> values,
                            std::span<double> errors) const override {
    evaluate(positions, values);
    std::ranges::fill(errors, error);
  }

  double error;
};

// So that a leaf whose last bits vary nearly always gets the same figure.
double to_two_digits(double number) {
  double unit = 1;
  while (number >= 100 * unit) unit *= 10;
  return std::round(number / unit) * unit;
}

}  // namespace

double measured_error(const Leaf& leaf) {
  constexpr std::size_t kMovesApart = 3;
  constexpr std::size_t kBoards = kColumnsPlayed.size() / kMovesApart;
  OnePly one_ply(leaf);
  Mulberry32 chance(kChance);
  Position position = opening_position();
  double sum = 0;
  for (std::size_t move = 0; move < kColumnsPlayed.size(); ++move) {
    if (std::array<Choice, kDiscs> choices{}; move % kMovesApart == 0)
      sum += std::abs(one_ply.gain(position, sample_seed(position), kRace, choices));
    position.next_disc = static_cast<std::uint8_t>(disc_from(chance.next()));
    if (play_move(position, kColumnsPlayed[move] - '0', chance).over) position = opening_position();
  }
  // A leaf that is not finite is for the checks to report.
  return std::isfinite(sum) ? to_two_digits(std::max(sum / kBoards, 1.0)) : kUsualLeafError;
}

std::shared_ptr<const Leaf> with_flat_error(std::shared_ptr<const Leaf> leaf, double error) {
  return std::make_shared<FlatErrorLeaf>(std::move(leaf), error);
}

}  // namespace drop7
