#include "search/tree/settings.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "drop7/move.h"
#include "search/one_ply.h"
#include "search/tree/tree.h"
#include "search/wrapped_leaf.h"

namespace drop7 {
namespace {

// Tuned on the built-in suite, for a trained network and for a minute's tables.
constexpr double kStrongError = 5000;
constexpr double kWeakError = 9000;
constexpr std::array<double, 3> kPrices = {14, 0.5, 0.03};  // by effort
constexpr std::array<double, 3> kWeakPrices = {260, 13, 1.2};

// It has not learned this search's values, and so has no allowance for the search in its own.
constexpr TreeSettings kStrong = {.error_scale = 0.85, .optimism = 0, .drift = 0.1};

// Its misjudgements last for several plies, and are shared more widely.
constexpr TreeSettings kWeak = {.error_scale = 0.63,
                                .choice_share = 0.35,
                                .move_share = 0.32,
                                .quiet_share = 0.07,
                                .board_share = 0.5,
                                .ply_share = 0.5,
                                .noise_7 = 0.04,
                                .noise_49 = 0.0017,
                                .least_error = 0.02,
                                .root_decay = 0.63,
                                .inner_decay = 3,
                                .inner_variance = 0.15,
                                .sample_weight = 0.03,
                                .optimism = 0,
                                .drift = 0.47};

constexpr const char* kLeafError = "leaf_error";

// The games of the built-in suite, whose regret chose the settings.
constexpr SeedRange kSeedsThatTunedIt{0x35000000, 2450};

std::shared_ptr<const Policy> tree_at_effort(LoadedLeaf leaf, Effort effort,
                                             const PolicySpec& spec) {
  leaf.info.seeds_read.push_back(kSeedsThatTunedIt);
  TreeSettings settings = usual_settings(effort);
  if (!leaf.leaf->predicts_errors()) {
    const auto set = spec.parameters.find(kLeafError);
    const double error = set != spec.parameters.end() ? set->second : measured_error(*leaf.leaf);
    leaf.info.parameters[kLeafError] = error;
    leaf.leaf = with_flat_error(std::move(leaf.leaf), error);
    settings = usual_settings(effort, error);
  }
  settings = tree_table().applied(spec.parameters, settings);
  return searching_policy(std::move(leaf), tree_table().values_of(settings),
                          [=](const Leaf& own, const Position& position, ColumnSet allowed) {
                            return Tree(own, settings).decide(position, allowed);
                          });
}

}  // namespace

const SettingsTable<TreeSettings>& tree_table() {
  static const SettingsTable<TreeSettings> table = {{
      {{"price", 0, 1e6}, &TreeSettings::price},
      {{"error_scale", 0.01, 100}, &TreeSettings::error_scale},
      {{"choice_share", 0.001, 0.45}, &TreeSettings::choice_share},
      {{"move_share", 0, 0.45}, &TreeSettings::move_share},
      {{"quiet_share", 0, 0.45}, &TreeSettings::quiet_share},
      {{"board_share", 0, 0.9}, &TreeSettings::board_share},
      {{"ply_share", 0, 0.9}, &TreeSettings::ply_share},
      {{"noise_7", 0, 1}, &TreeSettings::noise_7},
      {{"noise_49", 0, 1}, &TreeSettings::noise_49},
      {{"least_error", 0.001, 10}, &TreeSettings::least_error},
      {{"root_decay", 0, 100}, &TreeSettings::root_decay},
      {{"inner_decay", 0, 100}, &TreeSettings::inner_decay},
      {{"inner_variance", 0, 100}, &TreeSettings::inner_variance},
      {{"sample_weight", 0, 100}, &TreeSettings::sample_weight},
      {{"optimism", 0, 10}, &TreeSettings::optimism},
      {{"drift", -10, 10}, &TreeSettings::drift},
      // A decision holds about fifty bytes for each unit of work.
      {{"max_work", 1, 2e7, true}, &TreeSettings::max_work},
      {{"move_ms", 0, 60'000}, &TreeSettings::move_ms},
  }};
  return table;
}

TreeSettings usual_settings(Effort effort) { return {.price = kPrices[effort]}; }

TreeSettings usual_settings(Effort effort, double leaf_error) {
  const double weakness =
      std::clamp((leaf_error - kStrongError) / (kWeakError - kStrongError), 0.0, 1.0);
  std::map<std::string, double> values = tree_table().values_of(kStrong);
  for (const auto& [name, weak] : tree_table().values_of(kWeak))
    values[name] += weakness * (weak - values[name]);
  TreeSettings settings = tree_table().applied(values);

  constexpr double kMostPrice = 1e6;
  const double beyond = std::max(leaf_error / kWeakError, 1.0);
  const double price =
      kPrices[effort] + weakness * weakness * (kWeakPrices[effort] - kPrices[effort]);
  settings.price = std::min(price * beyond * std::sqrt(beyond), kMostPrice);
  return settings;
}

NamedPolicy tree_policy(const LeafFamily& family) {
  std::vector<Parameter> parameters = tree_table().parameters();
  parameters.push_back({kLeafError, 1, 1e12, false, "weights that predict no errors of their own"});
  return policy_with_efforts(family, "tree", tree_at_effort, std::move(parameters));
}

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
