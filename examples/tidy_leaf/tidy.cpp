// The drop7 program with one more leaf, which likes low columns and few covers.

#include <search/registry.h>
#include <tools/program.h>

#include <bit>

namespace {

class TidyLeaf final : public drop7::Leaf {
 public:
  void evaluate(std::span<const drop7::Position> positions,
                std::span<double> values) const override {
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const drop7::Board& board = positions[i].board;
      values[i] = -600.0 * std::popcount(board.solid()) - 300.0 * std::popcount(board.cracked());
      for (int column = 0; column < drop7::kColumns; ++column) {
        values[i] -= 50.0 * board.height(column) * board.height(column);
      }
    }
  }

  bool reads_next_disc() const override { return false; }
};

drop7::LoadedLeaf load_tidy(const drop7::PolicySpec& /*spec*/) {
  return {std::make_shared<TidyLeaf>(), {.name = "tidy"}};
}

}  // namespace

int main(int argc, char** argv) {
  drop7::register_leaf({.name = "tidy", .load = load_tidy});
  return drop7::drop7_main(argc, argv);
}
