#include "train/value/settings.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/runtime/progress.h"
#include "base/text/text.h"
#include "search/named/names.h"
#include "search/value/leaf.h"
#include "train/value/redesign.h"

namespace drop7 {

std::vector<std::string> target_names() { return {"played", "search", "expanded"}; }

// Width 192 is ahead of 128 after twenty minutes of one core. The wider shapes follow the stages
// behind the built-in network, which took twelve hours.
ValueSettings settings_for_time(double seconds, int threads) {
  const double core_hours = seconds * threads / 3600;
  if (core_hours < 2) {
    const bool is_short = core_hours < 0.25;
    return {.width = is_short ? 128 : 192,
            .pairs = is_short ? 32 : 48,
            .inputs = {"popping"},
            .batch = core_hours < 0.5 ? 1024 : 2048,
            .pool = 8192,
            .search_share = 0.25};
  }
  // The design of the longest run that has been measured.
  return {.width = 256,
          .pairs = 64,
          .inputs = {"popping"},
          .batch = 4096,
          .pool = 32768,
          .search_share = 0.5};
}

namespace {

NetworkFile<ValueNetwork> network_as_it_is(const ValueSettings& settings,
                                           const fs::path& init_from) {
  if (init_from == kBest) return read_builtin_network();
  if (!init_from.empty()) return read_network<ValueNetwork>(init_from);
  const NetworkShape usual;
  return {{},
          initial_value_network(
              {settings.width.value_or(usual.width), settings.pairs.value_or(usual.pairs)},
              settings.seeds.start)};
}

// What a resumed run's checkpoint has noted under this key, or null.
const Node* note_of(const ValueSettings& settings, std::string_view key) {
  return settings.resumed != nullptr ? settings.resumed->run.notes.find(key) : nullptr;
}

// A line sums a seventh of a board's rows, and counts half, so its rows can take longer steps. The
// factors take most of them. A run keeps the sizes that it began with.
std::array<float, 2> step_sizes_of(const ValueSettings& settings) {
  const Node* kept = note_of(settings, "steps");
  if (kept == nullptr || kept->items().size() != 2) return {0.6F, 1.2F};
  return {static_cast<float>(kept->items()[0].real()), static_cast<float>(kept->items()[1].real())};
}

double rate_share_of(const ValueSettings& settings) {
  const Node* kept = note_of(settings, "rate_share");
  return kept != nullptr ? kept->real() : 1;
}

WeightsOf<ValueNetwork> weights_to_train(ValueNetwork start, float factor_step) {
  Factors factors = factor_step != 0 ? Factors(start.feature_kinds()) : Factors();
  return WeightsOf<ValueNetwork>(std::move(start), std::move(factors));
}

}  // namespace

NetworkFile<ValueNetwork> starting_network(ValueSettings& settings, const fs::path& init_from,
                                           bool needs_error) {
  NetworkFile<ValueNetwork> start = network_as_it_is(settings, init_from);
  const NetworkShape had = start.network.shape();
  const NetworkShape shape{settings.width.value_or(had.width), settings.pairs.value_or(had.pairs),
                           had.predicts_error || (needs_error && settings.resumed == nullptr)};
  std::vector<std::string> inputs = start.network.input_names();
  for (const std::string& name : settings.inputs) {
    if (name != kBasicFeatures && std::ranges::count(inputs, name) == 0) inputs.push_back(name);
  }
  start.network = redesigned(std::move(start.network), shape, inputs);
  if (settings.resumed == nullptr && (shape.width < had.width || shape.pairs < had.pairs)) {
    note(fmt::format("Narrowed from width {} and {} hidden pairs, which changes its values",
                     had.width, had.pairs));
  }
  settings.width = shape.width;
  settings.pairs = shape.pairs;
  settings.inputs = start.network.input_names();
  return start;
}

ValueNetworkLearner::ValueNetworkLearner(const ValueSettings& settings,
                                         NetworkFile<ValueNetwork> start)
    : NetworkLearner(std::move(start.history),
                     weights_to_train(std::move(start.network), step_sizes_of(settings)[1])),
      settings_(settings),
      gradient_(weights_.layout(), settings.batch),
      rate_share_(rate_share_of(settings)),
      step_sizes_(step_sizes_of(settings)) {}

std::shared_ptr<const Leaf> ValueNetworkLearner::leaf() const {
  return std::make_shared<ValueLeaf>(weights_.shared_network());
}

Node ValueNetworkLearner::notes() const {
  return Node::table({{"steps", Node::list(step_sizes_)}, {"rate_share", rate_share_}});
}

void ValueNetworkLearner::schedule_rate(double share_spent, double steps_learned) {
  constexpr double kMostRise = 1.0 / 200;
  const double left = std::clamp((1 - share_spent) / settings_.decay_share, 0.0, 1.0);
  const double warmth = std::clamp(steps_learned / 100, 0.0, 1.0);
  rate_share_ = std::min(0.02 + 0.98 * left, rate_share_ + kMostRise);
  rate_ = static_cast<float>(settings_.learning_rate * warmth * rate_share_);
}

Rates ValueNetworkLearner::rates() const {
  return {.rows = step_sizes_[0] * rate_,
          .head = rate_ / 2,
          .mix = 2 * rate_,
          .factors = step_sizes_[1] * rate_};
}

std::string ValueNetworkLearner::design_flags() const {
  const ValueNetwork& network = weights_.network();
  return fmt::format("--width {} --hidden-pairs {}{}{}", network.shape().width,
                     network.shape().pairs, network.inputs().empty() ? "" : " --inputs ",
                     join(network.input_names(), ","));
}

}  // namespace drop7
