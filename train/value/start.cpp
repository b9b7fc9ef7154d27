#include "train/value/start.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/runtime/progress.h"
#include "base/text/text.h"
#include "search/named/names.h"
#include "train/value/redesign.h"

namespace drop7 {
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

}  // namespace

NetworkFile<ValueNetwork> starting_network(const ValueSettings& settings, const fs::path& init_from,
                                           bool needs_error) {
  NetworkFile<ValueNetwork> start = network_as_it_is(settings, init_from);
  const NetworkShape had = start.network.shape();
  const NetworkShape shape{settings.width.value_or(had.width), settings.pairs.value_or(had.pairs),
                           had.predicts_error || (needs_error && !settings.resumes)};
  std::vector<std::string> inputs = start.network.input_names();
  for (const std::string& name : settings.inputs) {
    if (name != kBasicFeatures && std::ranges::count(inputs, name) == 0) inputs.push_back(name);
  }
  start.network = redesigned(std::move(start.network), shape, inputs);
  if (!settings.resumes && (shape.width < had.width || shape.pairs < had.pairs)) {
    note(fmt::format("Narrowed from width {} and {} hidden pairs, which changes its values",
                     had.width, had.pairs));
  }
  return start;
}

RunOptions design_options(const ValueNetwork& network) {
  RunOptions options = {{"width", {fmt::to_string(network.shape().width)}},
                        {"hidden-pairs", {fmt::to_string(network.shape().pairs)}}};
  if (!network.inputs().empty()) options["inputs"] = {join(network.input_names(), ",")};
  return options;
}

std::string design_flags(const ValueNetwork& network) {
  return fmt::format("--width {} --hidden-pairs {}{}{}", network.shape().width,
                     network.shape().pairs, network.inputs().empty() ? "" : " --inputs ",
                     join(network.input_names(), ","));
}

}  // namespace drop7
