// D7LEAF: the small survival network, in floats and with plain ReLUs.
#include <algorithm>

#include "drop7/cells.h"
#include "drop7/error.h"
#include "nnue/published/layers.h"
#include "nnue/published/network.h"

namespace drop7 {
namespace {

constexpr std::uint32_t kWidth = 64;
constexpr std::uint32_t kHidden = 32;

class SmallNetwork final : public PublishedNetwork {
 public:
  explicit SmallNetwork(const TensorFile& file)
      : rows_(file.values("ft.weight", {kSmallHeader.front(), kWidth})),
        bias_(file.values("ft_bias", {kWidth})),
        hidden_(file.values("l2.weight", {kHidden, kWidth}), file.values("l2.bias", {kHidden})),
        last_(file.values("out.weight", {Outputs().size(), kHidden}),
              file.values("out.bias", {Outputs().size()})) {}

  Outputs outputs(const Position& position, bool /*lifetime_only*/) const override {
    std::array<std::uint8_t, kCells> cells{};
    write_cells(position.board, cells.data());
    std::array<float, kWidth> sum{};
    std::ranges::copy(bias_, sum.begin());
    const auto add = [&](int feature) { add_row(sum, &rows_[feature * kWidth]); };
    for (int cell = 0; cell < kCells; ++cell) {
      add(kSmallCells + 10 * cell + cells[cell]);
      if (cell % kColumns != kColumns - 1)
        add(kSmallAcross + 100 * (cell - cell / kColumns) + 10 * cells[cell] + cells[cell + 1]);
      if (cell + kColumns < kCells)
        add(kSmallDown + 100 * cell + 10 * cells[cell] + cells[cell + kColumns]);
    }
    add(kSmallDiscs + position.next_disc - 1);
    add(kSmallCounters + std::max<int>(position.moves_until_rise, 1) - 1);

    std::array<float, kHidden> units{};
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
  if (file.header != kSmallHeader || file.tensors.size() != 6)
    throw UserError("its header is not that of a D7LEAF network");
  return std::make_unique<SmallNetwork>(file);
}

}  // namespace drop7
