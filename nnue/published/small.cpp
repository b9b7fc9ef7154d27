// D7LEAF: the small survival network, in floats and with plain ReLUs.
#include <algorithm>

#include "drop7/cells.h"
#include "drop7/error.h"
#include "nnue/published/layers.h"
#include "nnue/published/network.h"

namespace drop7 {
namespace {

class SmallNetwork final : public PublishedNetwork {
 public:
  SmallNetwork(const TensorFile& file, std::uint32_t width, std::uint32_t hidden)
      : rows_(file.values("ft.weight", {kSmallFeatures, width})),
        bias_(file.values("ft_bias", {width})),
        hidden_(file.values("l2.weight", {hidden, width}), file.values("l2.bias", {hidden})),
        last_(file.values("out.weight", {Outputs().size(), hidden}),
              file.values("out.bias", {Outputs().size()})) {}

  Outputs outputs(const Position& position, bool /*lifetime_only*/) const override {
    std::array<std::uint8_t, kCells> cells{};
    write_cells(position.board, cells.data());
    std::vector<float> sum = bias_;
    const auto add = [&](int feature) { add_row(sum, &rows_[feature * sum.size()]); };
    for (int cell = 0; cell < kCells; ++cell) {
      add(kSmallCells + 10 * cell + cells[cell]);
      if (cell % kColumns != kColumns - 1)
        add(kSmallAcross + 100 * (cell - cell / kColumns) + 10 * cells[cell] + cells[cell + 1]);
      if (cell + kColumns < kCells)
        add(kSmallDown + 100 * cell + 10 * cells[cell] + cells[cell + kColumns]);
    }
    add(kSmallDiscs + position.next_disc - 1);
    add(kSmallCounters + std::max<int>(position.moves_until_rise, 1) - 1);

    std::vector<float> units(hidden_.biases.size());
    hidden_.apply(sum, units);
    Outputs outputs{};
    last_.apply(units, outputs);
    return outputs;
  }

 private:
  std::vector<float> rows_;
  std::vector<float> bias_;
  Dense hidden_;
  Dense last_;
};

}  // namespace

std::unique_ptr<PublishedNetwork> make_small_network(const TensorFile& file) {
  const std::uint32_t width = file.header.at(kWidthWord);
  const std::uint32_t hidden = file.header.at(kHiddenWord);
  if (file.header != small_header(width, hidden) || width == 0 || hidden == 0 ||
      file.tensors.size() != 6)
    throw UserError("its header is not that of a D7LEAF network");
  return std::make_unique<SmallNetwork>(file, width, hidden);
}

}  // namespace drop7
