// The value network. With `a` and `b` the clipped accumulators of
// the board's two halves (see lines.h):
//
//   hidden pair j = clip(sum_weights[j]·(a + b) ± difference_weights[j]·(a - b) + hidden_bias[j])
//   output k      = output_weights[k]·(a + b, the sum of each hidden pair) + output_bias[k]
//
// Mirroring the board swaps a with b and the halves of each pair, so it changes no output.
#pragma once

#include <memory>
#include <string>

#include "base/files/path.h"
#include "drop7/exponential.h"
#include "nnue/network.h"
#include "nnue/network_file.h"
#include "nnue/value/lines.h"

namespace drop7 {

// Output 0 is the value. Output d, for disc d, is trained so that its excess
// over the mean of the seven is that disc's luck.
constexpr int kValueOutputs = 1 + kDiscs;
// If the network has it. See error_of().
constexpr int kErrorOutput = kValueOutputs;
constexpr double kRisesPerUnit = 20;
constexpr double kPointsPerUnit = kRisesPerUnit * kRisePoints;

// The output is a logarithm, scaled so that its weights are of a size with the value's.
constexpr double kLogErrorPerUnit = 4;
constexpr double kErrorAtZero = 3200;

// The predicted mean of the value's distance from its target, in points.
constexpr double error_of(double output) {
  return kErrorAtZero * bounded_exponential(std::clamp(kLogErrorPerUnit * output, -3.0, 3.0));
}

// A number for each channel of each line, as LineLayout lays them out.
using LineNumbers = std::array<std::int16_t, LineLayout(kMostWidth).size()>;

struct ValueActivations : Activations {
  alignas(64) LineNumbers lines;
  alignas(64) LineNumbers units;
};

class ValueNetwork final : public Network {
 public:
  static constexpr NetworkKind kKind = NetworkKind::kValue;
  using Pass = ValueActivations;

  // All weights are 0. Throws UserError for a shape or inputs that are not valid.
  explicit ValueNetwork(const NetworkShape& shape, const std::vector<std::string>& inputs = {});

  std::vector<HeadPart> head_parts() override;
  std::span<const PlacedInput> inputs() const { return inputs_; }
  std::vector<std::string> input_names() const;
  // The basic ones and the inputs', numbered as this network's rows are.
  std::vector<AnyFeatureKind> feature_kinds() const;
  int slot_count() const { return kBasicSlots + kInputSlots * static_cast<int>(inputs_.size()); }

  AlignedVector<std::int16_t> difference_weights;
  AlignedVector<std::int16_t> mix_weights;  // MixInput by MixInput

 private:
  std::vector<PlacedInput> inputs_;
};

// The points to come from each position. Fastest when similar boards are neighbours, within a call
// or from one call to the next: a thread updates the accumulators of a board that it saw lately.
// `errors` must be empty unless the network predicts them. Both are safe to call from many threads.
void evaluate(const ValueNetwork& network, std::span<const Position> positions,
              std::span<double> points, std::span<double> errors = {});
void trace_value(const ValueNetwork& network, const Position& position,
                 ValueActivations& activations);

// A copy of its own.
NetworkFile<ValueNetwork> read_builtin_network();

// The one in `path`, or the one built into the program if that is empty.
std::shared_ptr<const NetworkFile<ValueNetwork>> load_network(const fs::path& path);

// The file with that SHA-256, or nothing.
fs::path shipped_network(const std::string& sha256);

}  // namespace drop7
