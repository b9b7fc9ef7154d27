#include "nnue/network.h"

#include <fmt/format.h>

#include <atomic>

#include "drop7/error.h"

namespace drop7 {
namespace {

std::size_t row_weight_count(const NetworkShape& shape) {
  require_valid(shape);
  return std::size_t{1} * shape.features() * shape.width;
}

}  // namespace

void require_valid(const NetworkShape& shape) {
  const auto require = [](const char* name, int size, int step, int most) {
    if (size < step || size > most || size % step != 0) {
      throw UserError(fmt::format("a network's {} must be a multiple of {} up to {}, not {}", name,
                                  step, most, size));
    }
  };
  require("width", shape.width, kWidthStep, kMostWidth);
  require("hidden pairs", shape.pairs, kPairStep, kMostPairs);
}

Network::Network(const NetworkShape& shape)
    : rows(row_weight_count(shape)),
      sum_weights(shape.pairs * shape.width),
      difference_weights(shape.is_two_sided() ? shape.pairs * shape.width : 0),
      hidden_bias(shape.pairs),
      output_weights(shape.outputs() * shape.output_inputs()),
      output_bias(shape.outputs()),
      mix_weights(shape.mix_weights()),
      shape_(shape) {
  revise();
}

void Network::revise() {
  static std::atomic<std::uint64_t> last_revision{0};
  revision_ = ++last_revision;
}

}  // namespace drop7
