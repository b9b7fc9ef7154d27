#include "search/tree/leaf_error.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "drop7/move.h"
#include "search/one_ply.h"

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

double gain_at(OnePly& one_ply, Position position) {
  constexpr Race kRace{.first = kDiscs, .most = kDiscs, .margin = 0};
  std::array<Choice, kDiscs> choices{};
  position.next_disc = 1;
  one_ply.race(position, kEveryColumn, sample_seed(position), kRace, choices);
  double gain = -one_ply.static_value(position);
  for (const Choice& choice : choices) gain += choice[best_column(choice)].value() / kDiscs;
  return gain;
}

class FlatErrorLeaf final : public Leaf {
 public:
  FlatErrorLeaf(std::shared_ptr<const Leaf> leaf, double error)
      : leaf_(std::move(leaf)), error_(error) {}

  void evaluate(std::span<const Position> positions, std::span<double> values) const override {
    leaf_->evaluate(positions, values);
  }
  void evaluate_with_errors(std::span<const Position> positions, std::span<double> values,
                            std::span<double> errors) const override {
    leaf_->evaluate(positions, values);
    std::ranges::fill(errors, error_);
  }
  bool reads_next_disc() const override { return leaf_->reads_next_disc(); }
  bool estimates_points_to_come() const override { return leaf_->estimates_points_to_come(); }

 private:
  std::shared_ptr<const Leaf> leaf_;
  double error_;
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
    if (move % kMovesApart == 0) sum += std::abs(gain_at(one_ply, position));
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
