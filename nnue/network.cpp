#include "nnue/network.h"

#include <fmt/format.h>

#include <atomic>
#include <functional>
#include <numeric>

#include "drop7/error.h"

namespace drop7 {

const NetworkShape& require_valid(const NetworkShape& shape) {
  const auto require = [](const char* name, int size, int step, int most) {
    if (size < step || size > most || size % step != 0) {
      throw UserError(fmt::format("a network's {} must be a multiple of {} up to {}, not {}", name,
                                  step, most, size));
    }
  };
  require("width", shape.width, kWidthStep, kMostWidth);
  require("hidden pairs", shape.pairs, kPairStep, kMostPairs);
  if (shape.hidden_limit < 0 || shape.hidden_limit > NetworkShape{kWidthStep}.most_hidden_weight())
    throw UserError("a network's limit on its hidden weights is out of range");
  return shape;
}

Network::Network(NetworkKind kind, std::vector<FeatureGroup> groups, const HeadLayout& layout)
    : rows(std::transform_reduce(groups.begin(), groups.end(), std::size_t{0}, std::plus(),
                                 std::mem_fn(&FeatureGroup::rows)) *
           layout.shape.width),
      sum_weights(layout.shape.pairs * layout.shape.width),
      hidden_bias(layout.shape.pairs),
      output_weights(layout.outputs * layout.output_inputs),
      output_bias(layout.outputs),
      kind_(kind),
      groups_(std::move(groups)),
      layout_(layout) {
  revise();
}

std::vector<HeadPart> Network::head_parts() {
  return {{std::span(sum_weights), kHiddenScale, shape().most_hidden_weight(), HeadPart::kHidden},
          {std::span(hidden_bias), kActivationScale, kMostBias},
          {std::span(output_weights), kOutputWeightScale, kMostOutputWeight},
          {std::span(output_bias), kOutputScale, kMostBias}};
}

void Network::revise() {
  static std::atomic<std::uint64_t> last_revision{0};
  revision_ = ++last_revision;
}

}  // namespace drop7
