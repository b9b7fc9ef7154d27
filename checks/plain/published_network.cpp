
#include <algorithm>
#include <bit>
#include <cmath>

#include "checks/plain/network.h"
#include "nnue/published/network.h"

namespace drop7 {
namespace {

using Numbers = std::vector<double>;  // channel by channel, each in text order

struct Layers {
  const TensorFile& file;

  const Tensor& named(const std::string& name) const {
    return *std::ranges::find(file.tensors, name, &Tensor::name);
  }

  Numbers convolved(const std::string& name, const Numbers& in) const {
    const Tensor& weights = named(name + ".weight");
    const int side = static_cast<int>(weights.shape[2]);
    Numbers out(weights.shape[0] * kCells);
    const float* weight = weights.values.data();
    for (std::size_t output = 0; output < weights.shape[0]; ++output) {
      for (std::size_t input = 0; input < weights.shape[1]; ++input) {
        for (int tap = 0; tap < side * side; ++tap, ++weight) {
          for (int cell = 0; cell < kCells; ++cell) {
            const int row = cell / kColumns + tap / side - side / 2;
            const int column = cell % kColumns + tap % side - side / 2;
            if (row < 0 || row >= kRows || column < 0 || column >= kColumns) continue;
            out[output * kCells + cell] += *weight * in[input * kCells + row * kColumns + column];
          }
        }
      }
    }
    return out;
  }

  Numbers normalised(const std::string& name, Numbers numbers) const {
    const std::vector<float>& scales = named(name + ".weight").values;
    const std::vector<float>& shifts = named(name + ".bias").values;
    const std::size_t size = numbers.size() / std::min<std::size_t>(scales.size(), 32);
    for (std::size_t first = 0; first < numbers.size(); first += size) {
      double mean = 0;
      double variance = 0;
      for (std::size_t i = first; i < first + size; ++i) mean += numbers[i] / size;
      for (std::size_t i = first; i < first + size; ++i)
        variance += std::pow(numbers[i] - mean, 2) / size;
      const double spread = std::sqrt(variance + std::bit_cast<float>(file.header[kEpsilonWord]));
      for (std::size_t i = first; i < first + size; ++i)
        numbers[i] = (numbers[i] - mean) / spread * scales[i / kCells] + shifts[i / kCells];
    }
    return numbers;
  }

  Numbers weighed(const std::string& name, const Numbers& in) const {
    const std::vector<float>& weights = named(name + ".weight").values;
    const std::vector<float>& biases = named(name + ".bias").values;
    Numbers out(biases.begin(), biases.end());
    for (std::size_t i = 0; i < weights.size(); ++i)
      out[i / in.size()] += weights[i] * in[i % in.size()];
    return out;
  }
};

Numbers rectified(Numbers numbers) {
  for (double& number : numbers) number = std::max(number, 0.0);
  return numbers;
}

Numbers planes_of(const Position& position) {
  const std::string text = to_text(position.board);
  Numbers planes(kInputPlanes * kCells);
  for (int cell = 0; cell < kCells; ++cell) {
    planes[(text[cell] - '0' + 9) % 10 * kCells + cell] = 1;
    planes[(9 + position.next_disc) * kCells + cell] = 1;
    planes[17 * kCells + cell] = (position.moves_until_rise - 1) / 4.0;
  }
  return planes;
}

}  // namespace

std::vector<double> plain_convolutional_outputs(const TensorFile& file, const Position& position) {
  const Layers layers{file};
  Numbers planes =
      rectified(layers.normalised("stem.1", layers.convolved("stem.0", planes_of(position))));
  for (std::uint32_t block = 0; block < file.header[kBlocksWord]; ++block) {
    const std::string name = "tower." + std::to_string(block);
    const Numbers inner =
        rectified(layers.normalised(name + ".na", layers.convolved(name + ".a", planes)));
    const Numbers added = layers.normalised(name + ".nb", layers.convolved(name + ".b", inner));
    for (std::size_t i = 0; i < planes.size(); ++i) planes[i] = std::max(planes[i] + added[i], 0.0);
  }
  planes = rectified(layers.normalised("pool.1", layers.convolved("pool.0", planes)));
  std::vector<double> outputs;
  for (const std::string head : {"hazard", "lifetime", "flow"}) {
    std::ranges::copy(layers.weighed(head + ".2", rectified(layers.weighed(head + ".0", planes))),
                      std::back_inserter(outputs));
  }
  return outputs;
}

}  // namespace drop7
