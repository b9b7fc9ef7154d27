#include "train/value/sample.h"

#include <cmath>

namespace drop7 {
namespace {

// Play reads neither the discs' luck nor, for its values, the error, so they count for less.
constexpr float kLuckWeight = 0.25F;
constexpr float kErrorWeight = 0.004F;

// In a file, in place of a disc.
constexpr char kEveryDiscMark = '*';

Outputs value_with_disc_slopes(int disc) {
  Outputs slopes{};
  std::fill_n(slopes.begin(), kValueOutputs, -1.0F / kDiscs);
  slopes[0] = 1;
  slopes[disc] += 1;
  return slopes;
}

}  // namespace

float value_with_disc(const Outputs& outputs, int disc) {
  const auto slopes = value_with_disc_slopes(disc);
  float value = 0;
  for (int k = 0; k < kValueOutputs; ++k) value += slopes[k] * outputs[k];
  return value;
}

// Half the squared error.
Outputs loss_slopes(const ValueSample& sample, const Outputs& outputs) {
  if (!sample.luck) {
    const int disc = sample.position.next_disc;
    const float error = value_with_disc(outputs, disc) - sample.target;
    Outputs slopes = value_with_disc_slopes(disc);
    for (float& slope : slopes) slope *= error;
    return slopes;
  }
  Outputs slopes{outputs[0] - sample.target};
  for (int disc = 1; disc <= kDiscs; ++disc) {
    const float luck = value_with_disc(outputs, disc) - outputs[0];
    slopes[disc] = kLuckWeight / kDiscs * (luck - (*sample.luck)[disc - 1]);
  }
  return slopes;
}

// The log likelihood of a Laplace distribution.
float error_slope(const ValueSample& sample, const Outputs& outputs, double lambda) {
  // A target for one disc has three times the variance of one for all seven, and a λ-return adds
  // that of each later move, by λ² less each time.
  const double spread = sample.luck ? 1 : std::sqrt(3 / std::max(1 - lambda * lambda, 0.01));
  const float value =
      sample.luck ? outputs[0] : value_with_disc(outputs, sample.position.next_disc);
  const double ratio =
      std::abs(value - sample.target) * kPointsPerUnit / error_of(outputs[kErrorOutput]) / spread;
  return kErrorWeight * static_cast<float>(1 - std::min(ratio, 10.0));
}

void write_sample(ByteSink& out, const ValueSample& sample) {
  out.write_string(to_text(sample.position.board));
  out.write<char>(sample.luck ? kEveryDiscMark : '0' + sample.position.next_disc);
  out.write<char>('0' + sample.position.moves_until_rise);
  out.write(sample.target);
  if (sample.luck) out.write_bytes(std::as_bytes(std::span(*sample.luck)));
}

ValueSample read_sample(ByteSource& in) {
  const std::string board = in.read_string(kCells);
  const char disc = in.read<char>();
  const std::string counter(1, in.read<char>());
  ValueSample sample{
      parse_position(board, std::string(1, disc == kEveryDiscMark ? '1' : disc), counter),
      in.read<float>()};
  if (disc == kEveryDiscMark)
    in.read_exactly(std::as_writable_bytes(std::span(sample.luck.emplace())));
  return sample;
}

}  // namespace drop7
