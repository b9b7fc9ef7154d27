// What the two kinds of network share: rows of integer weights that are summed into accumulators, a
// hidden layer, and outputs. nnue/value and nnue/survival each make a type of it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "drop7/position.h"
#include "nnue/features.h"
#include "nnue/large_array.h"

namespace drop7 {

// As a file names it.
enum class NetworkKind : std::uint32_t { kSurvival = 2, kValue = 3 };

// As many as the network has; any others are 0.
using Outputs = std::array<float, 15>;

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
  int width = 128;  // of an accumulator
  int pairs = 32;   // of hidden units, in a value network; single units in a survival network
  bool predicts_error = false;  // a value network then has one more output

  // Of a network that was widened, and keeps the limit that it had; else 0.
  int hidden_limit = 0;

  // Usually the greatest with which a 32-bit sum cannot overflow. One that does wraps.
  int most_hidden_weight() const {
    return hidden_limit != 0 ? hidden_limit : INT32_MAX / (2 * kMostActivation * width);
  }

  friend bool operator==(const NetworkShape&, const NetworkShape&) = default;
};

// Returns the shape. Throws UserError unless both sizes are multiples of their steps, and within
// their limits.
const NetworkShape& require_valid(const NetworkShape& shape);

// The head is every weight but the rows. This says where each part lies when it is one array.
struct HeadLayout {
  NetworkShape shape;
  int sides;  // accumulators; each brings a set of hidden weights
  int outputs;
  int output_inputs;  // the last so many of the accumulators' sums and the hidden units
  int mix_inputs;

  int first_output_input() const { return shape.width + shape.pairs - output_inputs; }

  int sum_weights(int pair) const { return pair * shape.width; }
  int difference_weights(int pair) const { return sum_weights(shape.pairs + pair); }
  int hidden_bias(int pair) const { return sum_weights(sides * shape.pairs) + pair; }
  int output_weights(int k) const { return hidden_bias(shape.pairs) + k * output_inputs; }
  int output_bias(int k) const { return output_weights(outputs) + k; }
  int mix_weights(int input) const { return output_bias(outputs) + input * shape.width; }
  int size() const { return mix_weights(mix_inputs); }
};

// Features that a file names. Their rows follow one another, from row 0.
struct FeatureGroup {
  std::string name;
  int rows;

  friend bool operator==(const FeatureGroup&, const FeatureGroup&) = default;
};

// The first group of every network.
constexpr const char* kBasicFeatures = "basic";

// One of the head's arrays.
struct HeadPart {
  enum Role : std::uint8_t { kPlain, kHidden, kMixing };  // hidden weights lie by hidden_index()

  std::variant<std::span<std::int16_t>, std::span<std::int32_t>> weights;
  int scale;  // the integer that stands for 1
  int most;
  Role role = kPlain;
};

class Network {
 public:
  virtual ~Network() = default;

  NetworkKind kind() const { return kind_; }
  const NetworkShape& shape() const { return layout_.shape; }
  const HeadLayout& layout() const { return layout_; }
  const std::vector<FeatureGroup>& groups() const { return groups_; }
  int features() const { return static_cast<int>(rows.span().size()) / shape().width; }

  // In the order of HeadLayout, and of a file.
  virtual std::vector<HeadPart> head_parts();

  std::span<std::int16_t> row(int feature) {
    return rows.span().subspan(std::size_t{1} * feature * shape().width, shape().width);
  }
  std::span<const std::int16_t> row(int feature) const {
    return rows.span().subspan(std::size_t{1} * feature * shape().width, shape().width);
  }
  // Where a pair's weight for an input lies in a set of hidden weights: two inputs side
  // by side, as the vector instruction that multiplies and adds them wants.
  int hidden_index(int pair, int input) const {
    return (input / 2 * shape().pairs + pair) * 2 + input % 2;
  }

  // Threads keep accumulators between calls, by revision. Call revise() after changing weights.
  std::uint64_t revision() const { return revision_; }
  void revise();

  LargeArray<std::int16_t> rows;
  AlignedVector<std::int16_t> sum_weights;
  std::vector<std::int32_t> hidden_bias;
  AlignedVector<std::int16_t> output_weights;  // output by output
  std::vector<std::int32_t> output_bias;

 protected:
  // All weights are 0.
  Network(NetworkKind kind, std::vector<FeatureGroup> groups, const HeadLayout& layout);
  Network(Network&&) = default;
  Network& operator=(Network&&) = default;

 private:
  NetworkKind kind_;
  std::vector<FeatureGroup> groups_;
  HeadLayout layout_;
  std::uint64_t revision_ = 0;
};

// What a forward pass computes. It is all integer, so every processor gives the same values; an
// accumulator that overflows wraps, alike everywhere.

// Arrays are filled as far as the shape and the kind go.
struct HeadActivations {
  // The left half's, then the right's; not clipped.
  alignas(64) std::array<std::array<std::int16_t, kMostWidth>, 2> accumulators;
  alignas(64) std::array<std::int16_t, kMostWidth + kMostPairs> sums;  // the outputs' inputs
  alignas(64) std::array<std::int16_t, kMostWidth> differences;
  alignas(64) std::array<std::array<std::int32_t, kMostPairs>, 2> hidden;  // not clipped
};

struct Activations : HeadActivations {
  alignas(64) FeatureSlots slots;
  Outputs outputs;
};

}  // namespace drop7
