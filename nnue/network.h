#pragma once

// A network's integer weights. In the value network, with `a` and `b` the clipped accumulators of
// the board's two halves (see lines.h):
//
//   hidden pair j = clip(sum_weights[j]·(a + b) ± difference_weights[j]·(a - b) + hidden_bias[j])
//   output k      = output_weights[k]·(a + b, the sum of each hidden pair) + output_bias[k]
//
// Mirroring the board swaps a with b and the halves of each pair, so it changes no output.
//
// The survival network is the same with one side: `a` is the sum of all its features' rows, it has
// no b, a "pair" is one hidden unit, and its outputs weigh those units alone.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "drop7/position.h"
#include "nnue/features.h"
#include "nnue/large_array.h"
#include "nnue/lines.h"

namespace drop7 {

enum class NetworkKind { kValue, kSurvival };

// The value network's output 0 is the value. Output d, for disc d, is trained so that its excess
// over the mean of the seven is that disc's luck.
constexpr int kValueOutputs = 1 + kDiscs;
constexpr double kRisesPerUnit = 20;
constexpr double kPointsPerUnit = kRisesPerUnit * kRisePoints;

// The survival network's outputs: the log-odds of surviving 1 to 12 more rises, then
// log(1 + moves left), then the discs that the next move clears and the covers that it reveals.
constexpr int kHorizons = 12;
constexpr int kLifetimeOutput = kHorizons;
constexpr int kClearsOutput = kHorizons + 1;
constexpr int kRevealsOutput = kHorizons + 2;
constexpr int kSurvivalOutputs = kHorizons + 3;

// As many as the network has; any others are 0.
using Outputs = std::array<float, kSurvivalOutputs>;

// The integer that stands for 1.
constexpr int kActivationScale = 1024;  // also of the rows and the hidden biases
constexpr int kHiddenShift = 11;
constexpr int kHiddenScale = 1 << kHiddenShift;
constexpr int kOutputWeightScale = 1 << 14;
constexpr int kOutputShift = 7;  // each product drops these bits, so that no sum can overflow
constexpr int kOutputScale = (kActivationScale * kOutputWeightScale) >> kOutputShift;

constexpr int kMostActivation = 4095;
constexpr int kMostRowWeight = 4095;
constexpr int kMostOutputWeight = 32767;
constexpr int kMostBias = 1 << 22;

constexpr int kWidthStep = 64;
constexpr int kMostWidth = 512;
constexpr int kPairStep = 16;
constexpr int kMostPairs = 64;

struct NetworkShape {
  int width = 128;  // of each of the two accumulators
  int pairs = 32;   // of hidden units

  NetworkKind kind = NetworkKind::kValue;

  bool is_two_sided() const { return kind == NetworkKind::kValue; }
  int sides() const { return is_two_sided() ? 2 : 1; }
  int features() const { return is_two_sided() ? kFeatureCount : survival_feature::kUpward.end(); }
  int outputs() const { return is_two_sided() ? kValueOutputs : kSurvivalOutputs; }
  int output_inputs() const { return is_two_sided() ? width + pairs : pairs; }
  // Where those begin among the accumulators' sums and the hidden pairs.
  int first_output_input() const { return is_two_sided() ? 0 : width; }
  int mix_weights() const { return is_two_sided() ? kMixInputs * width : 0; }
  // The greatest hidden weight with which a 32-bit sum cannot overflow.
  int most_hidden_weight() const { return INT32_MAX / (2 * kMostActivation * width); }

  friend bool operator==(const NetworkShape&, const NetworkShape&) = default;
};

constexpr NetworkShape kSurvivalShape{64, 32, NetworkKind::kSurvival};

// Throws UserError unless both sizes are multiples of their steps, and within their limits.
void require_valid(const NetworkShape& shape);

class Network {
 public:
  // All weights are 0.
  explicit Network(const NetworkShape& shape);

  const NetworkShape& shape() const { return shape_; }

  std::span<std::int16_t> row(int feature) {
    return rows.span().subspan(std::size_t{1} * feature * shape_.width, shape_.width);
  }
  std::span<const std::int16_t> row(int feature) const {
    return rows.span().subspan(std::size_t{1} * feature * shape_.width, shape_.width);
  }
  // Where a pair's weight for an input lies in sum_weights and difference_weights: two inputs side
  // by side, as the vector instruction that multiplies and adds them wants.
  int hidden_index(int pair, int input) const {
    return (input / 2 * shape_.pairs + pair) * 2 + input % 2;
  }

  // Threads keep accumulators between calls, by revision. Call revise() after changing weights.
  std::uint64_t revision() const { return revision_; }
  void revise();

  LargeArray<std::int16_t> rows;
  AlignedVector<std::int16_t> sum_weights;
  AlignedVector<std::int16_t> difference_weights;
  std::vector<std::int32_t> hidden_bias;
  AlignedVector<std::int16_t> output_weights;  // output by output
  std::vector<std::int32_t> output_bias;
  AlignedVector<std::int16_t> mix_weights;  // MixInput by MixInput

 private:
  NetworkShape shape_;
  std::uint64_t revision_ = 0;
};

}  // namespace drop7
