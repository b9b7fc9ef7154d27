#include "train/value/redesign.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "drop7/random.h"
#include "search/one_ply.h"
#include "search/value/leaf.h"
#include "train/network/scatter.h"

namespace drop7 {
namespace {

constexpr int kNew = -1;

// Where a channel of the new network takes its rows from, and the old channel that it stands for.
struct ChannelSource {
  int rows;
  int stands_for;
};

// The `count` worthiest, or all, in their order.
std::vector<int> worthiest(std::span<const double> worth, int count) {
  std::vector<int> kept(worth.size());
  std::iota(kept.begin(), kept.end(), 0);
  std::ranges::stable_sort(kept, std::greater(), [&](int index) { return worth[index]; });
  kept.resize(std::min<std::size_t>(count, kept.size()));
  std::ranges::sort(kept);
  return kept;
}

// A new product pairs two trained units that have not met, which is a better start than chance.
template <class Family>
void choose_channels(const Family& from, const Family& to, const UnitSurvey& survey,
                     std::vector<ChannelSource>& sources) {
  const int had = from.channels / 2;
  const int has = to.channels / 2;
  const std::vector<int> kept =
      worthiest(std::span(survey.product_worth).subspan(from.first_channel, had), has);
  for (int product = 0; product < has; ++product) {
    for (int part = 0; part < 2; ++part) {
      const int old = product < had ? kept[product] : (product + part * (product / had)) % had;
      const int channel = from.first_channel + part * had + old;
      sources[to.first_channel + part * has + product] = {channel, product < had ? channel : kNew};
    }
  }
}

void copy_rows(const ValueNetwork& from, std::span<const ChannelSource> sources, ValueNetwork& to) {
  int first = 0;
  for (const FeatureGroup& group : to.groups()) {
    int old_first = 0;
    for (const FeatureGroup& old : from.groups()) {
      for (int row = 0; row < group.rows && old == group; ++row) {
        std::ranges::transform(sources, to.row(first + row).begin(),
                               [old_row = from.row(old_first + row)](const ChannelSource& source) {
                                 return old_row[source.rows];
                               });
      }
      old_first += old.rows;
    }
    first += group.rows;
  }
  for (int input = 0; input < kMixInputs; ++input) {
    for (std::size_t i = 0; i < sources.size(); ++i)
      to.mix_weights[input * sources.size() + i] =
          from.mix_weights[input * from.shape().width + sources[i].rows];
  }
}

template <class Integer>
void set_within(Integer& weight, double value, int most) {
  weight = static_cast<Integer>(std::lround(std::clamp<double>(value, -most, most)));
}

// Returns the old channels' weighted sum at their means, over those that the new network lacks.
template <class Copy>
double copy_over_channels(std::span<const ChannelSource> sources, std::span<const double> weights,
                          const UnitSurvey& survey, const Copy& copy) {
  std::vector<double> lost(weights.begin(), weights.end());
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const int old = sources[i].stands_for;
    copy(static_cast<int>(i), old == kNew ? 0 : std::exchange(lost[old], 0));
  }
  return std::inner_product(lost.begin(), lost.end(), survey.mean_sums.begin(), 0.0);
}

std::vector<double> weights_of_pair(const ValueNetwork& network, std::span<const std::int16_t> all,
                                    int pair) {
  std::vector<double> weights(network.shape().width);
  for (int i = 0; i < network.shape().width; ++i) weights[i] = all[network.hidden_index(pair, i)];
  return weights;
}

// New pairs are random, and no output reads them yet.
void copy_hidden_layer(const ValueNetwork& from, std::span<const ChannelSource> sources,
                       std::span<const int> pairs, const UnitSurvey& survey, ValueNetwork& to) {
  Scatter scatter(to, 1);
  scatter.hidden(to.sum_weights);
  scatter.hidden(to.difference_weights);
  std::ranges::fill(to.hidden_bias, kActivationScale / 8);
  for (int pair = 0; pair < std::ssize(pairs); ++pair) {
    const auto copy = [&](std::span<const std::int16_t> old, std::span<std::int16_t> weights) {
      return copy_over_channels(
          sources, weights_of_pair(from, old, pairs[pair]), survey, [&](int i, double weight) {
            set_within(weights[to.hidden_index(pair, i)], weight, to.shape().most_hidden_weight());
          });
    };
    copy(from.difference_weights, to.difference_weights);
    const double lost = copy(from.sum_weights, to.sum_weights);
    set_within(to.hidden_bias[pair], from.hidden_bias[pairs[pair]] + lost / kHiddenScale,
               kMostBias);
  }
}

// A hidden pair that is left out lives on as its straight line, in the output's own weights.
void copy_output(const ValueNetwork& from, std::span<const ChannelSource> sources,
                 std::span<const int> pairs, const UnitSurvey& survey, int k, ValueNetwork& to) {
  const int width = from.shape().width;
  const std::int16_t* old = &from.output_weights[k * from.layout().output_inputs];
  std::int16_t* weights = &to.output_weights[k * to.layout().output_inputs];
  std::vector<double> direct(old, old + width);
  double constant = 0;
  for (int pair = 0; pair < from.shape().pairs; ++pair) {
    if (const auto kept = std::ranges::find(pairs, pair); kept != pairs.end()) {
      weights[to.shape().width + (kept - pairs.begin())] = old[width + pair];
      continue;
    }
    const UnitSurvey::Line line = survey.pair_lines[pair];
    constant += old[width + pair] * (line.constant + line.slope * from.hidden_bias[pair]);
    for (int i = 0; i < width; ++i)
      direct[i] += old[width + pair] * line.slope * from.sum_weights[from.hidden_index(pair, i)] /
                   kHiddenScale;
  }
  constant += copy_over_channels(sources, direct, survey, [&](int i, double weight) {
    set_within(weights[i], weight, kMostOutputWeight);
  });
  set_within(to.output_bias[k], from.output_bias[k] + constant / (1 << kOutputShift), kMostBias);
}

}  // namespace

ValueNetwork redesigned(ValueNetwork network, NetworkShape shape,
                        const std::vector<std::string>& inputs) {
  const NetworkShape had = network.shape();
  shape.hidden_limit = 0;
  if (require_valid(shape).most_hidden_weight() < had.most_hidden_weight())
    shape.hidden_limit = had.most_hidden_weight();
  if (shape == had && inputs == network.input_names()) return network;

  ValueNetwork other(shape, inputs);
  const bool narrows = shape.width < had.width || shape.pairs < had.pairs;
  const UnitSurvey survey = narrows ? survey_units(network) : UnitSurvey(had);
  std::vector<ChannelSource> sources(shape.width);
  choose_channels(LineLayout(had.width).columns, LineLayout(shape.width).columns, survey, sources);
  choose_channels(LineLayout(had.width).rows, LineLayout(shape.width).rows, survey, sources);
  const std::vector<int> pairs = worthiest(survey.pair_worth, shape.pairs);
  copy_rows(network, sources, other);
  copy_hidden_layer(network, sources, pairs, survey, other);
  for (int k = 0; k < std::min(network.layout().outputs, other.layout().outputs); ++k)
    copy_output(network, sources, pairs, survey, k, other);
  other.revise();
  return other;
}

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
