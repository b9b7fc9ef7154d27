#include "train/value/unit_survey.h"

#include <algorithm>

#include "drop7/random.h"
#include "search/one_ply.h"
#include "search/value/leaf.h"

namespace drop7 {
namespace {

constexpr int kSurveyedBoards = 4096;

std::vector<HeadActivations> passes_in_play(const ValueNetwork& network) {
  const ValueLeaf leaf({std::shared_ptr<void>(), &network});
  OnePly one_ply(leaf);
  Mulberry32 chance(0x554e4954);
  Position position = opening_position();
  std::vector<HeadActivations> passes(kSurveyedBoards);
  ValueActivations activations{};
  for (HeadActivations& pass : passes) {
    position.next_disc = static_cast<std::uint8_t>(disc_from(chance.next()));
    trace_value(network, position, activations);
    pass = static_cast<const HeadActivations&>(activations);
    Choice choice;
    one_ply.race(position, kEveryColumn, chance.next(),
                 {.first = kDiscs, .most = kDiscs, .margin = 0}, {&choice, 1});
    if (play_move(position, best_column(choice), chance).over) position = opening_position();
  }
  return passes;
}

void survey_pair(const ValueNetwork& network, std::span<const HeadActivations> passes, int pair,
                 UnitSurvey& survey) {
  const int at = network.shape().width + pair;
  const auto centre = [&](const HeadActivations& pass) {
    return (pass.hidden[0][pair] + pass.hidden[1][pair]) / 2.0;
  };
  double mean_centre = 0;
  double mean_unit = 0;
  for (const HeadActivations& pass : passes) {
    mean_centre += centre(pass) / kSurveyedBoards;
    mean_unit += 1.0 * pass.sums[at] / kSurveyedBoards;
  }
  double centres = 1;  // not 0, even for a pair that never varies
  double both = 0;
  double units = 0;
  for (const HeadActivations& pass : passes) {
    const double x = centre(pass) - mean_centre;
    const double y = pass.sums[at] - mean_unit;
    centres += x * x;
    both += x * y;
    units += y * y;
  }
  const double slope = both / centres;
  const double weight = network.output_weights[at];
  survey.pair_lines[pair] = {slope, mean_unit - slope * mean_centre};
  survey.pair_worth[pair] = weight * weight * (units - slope * both);
}

// To first order, what each channel adds to the value by not being at its mean.
std::vector<double> channel_effects(const ValueNetwork& network, const HeadActivations& pass,
                                    const UnitSurvey& survey) {
  const int width = network.shape().width;
  std::vector<double> effects(width);
  for (int i = 0; i < width; ++i) {
    const double sum = pass.sums[i] - survey.mean_sums[i];
    effects[i] = network.output_weights[i] * sum;
    for (int pair = 0; pair < network.shape().pairs; ++pair) {
      const int plus = pass.hidden[0][pair] > 0 ? 1 : 0;
      const int minus = pass.hidden[1][pair] > 0 ? 1 : 0;
      const int at = network.hidden_index(pair, i);
      effects[i] += network.output_weights[width + pair] *
                    ((plus + minus) * network.sum_weights[at] * sum +
                     (plus - minus) * network.difference_weights[at] * pass.differences[i]) /
                    kHiddenScale;
    }
  }
  return effects;
}

}  // namespace

UnitSurvey survey_units(const ValueNetwork& network) {
  const NetworkShape& shape = network.shape();
  const std::vector<HeadActivations> passes = passes_in_play(network);
  UnitSurvey survey(shape);
  for (int pair = 0; pair < shape.pairs; ++pair) survey_pair(network, passes, pair, survey);
  for (const HeadActivations& pass : passes) {
    for (int i = 0; i < shape.width; ++i)
      survey.mean_sums[i] += 1.0 * pass.sums[i] / kSurveyedBoards;
  }
  for (const HeadActivations& pass : passes) {
    const std::vector<double> effects = channel_effects(network, pass, survey);
    const auto add_family = [&](const auto& family) {
      for (int i = family.first_channel; i < family.first_channel + family.channels / 2; ++i) {
        const double effect = effects[i] + effects[i + family.channels / 2];
        survey.product_worth[i] += effect * effect;
      }
    };
    add_family(LineLayout(shape.width).columns);
    add_family(LineLayout(shape.width).rows);
  }
  return survey;
}

}  // namespace drop7
