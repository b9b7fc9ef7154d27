#include "nnue/survival/lifetime_predictor.h"

#include <algorithm>

#include "base/runtime/vector_target.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nnue/survival/lifetime_predictor.cpp"
#include <hwy/foreach_target.h>
// Highway's own header must follow.
#include <hwy/highway.h>

#include "nnue/board_ring.h"
#include "nnue/cell_lanes-inl.h"
#include "nnue/survival/lifetime_batch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

// Sums a board's pair rows, starting from the most similar of the last few boards.
class PairSums {
 public:
  explicit PairSums(const LifetimePredictor& predictor)
      : rows_(reinterpret_cast<const std::uint16_t*>(predictor.rows())),
        width_(predictor.network().shape().width) {
    for (Entry& entry : entries_) entry.contents = {};
    std::fill_n(entries_[0].sum.begin(), width_, 0);
    ring_.add(Board{});
  }

  // Valid until the next call.
  HWY_INLINE const std::int16_t* sum(const Board& board) {
    const int from = ring_.nearest(board, kCells);
    const Entry& before = entries_[from];
    Entry& after = entries_[ring_.next()];
    read_contents(board, after);
    const CellSet cells = differing_cells(board, ring_[from]);
    for (int first = 0; first < width_; first += kWidthStep) change(cells, first, before, after);
    ring_.add(board);
    return reinterpret_cast<const std::int16_t*>(after.sum.data());
  }

 private:
  struct Entry {
    alignas(64) std::array<std::uint16_t, kCellSlots + 8> contents;  // 0 beyond the board
    alignas(64) std::array<std::uint16_t, kMostWidth> sum;  // unsigned, whose wrapping is defined
  };

  static HWY_INLINE void read_contents(const Board& board, Entry& entry) {
#pragma GCC unroll 7
    for (int group = 0; group < kGroups; ++group) {
      const GroupLevels contents = group_content(board, first_cell(group));
      std::memcpy(&entry.contents[first_cell(group)], &contents, sizeof contents);
    }
  }

  // Changes the rows of the pairs that hold one of `cells`, in kWidthStep lanes from `first` on.
  HWY_INLINE void change(CellSet cells, int first, const Entry& before, Entry& after) const {
    constexpr hn::CappedTag<std::uint16_t, 32> d;
    constexpr int kLanes = hn::MaxLanes(d);
    constexpr int kVectors = kWidthStep / kLanes;
    hn::Vec<decltype(d)> sums[kVectors];
    for (int v = 0; v < kVectors; ++v) sums[v] = hn::Load(d, &before.sum[first + v * kLanes]);
#pragma GCC unroll 2
    for (int across = 0; across < 2; ++across) {
      const int step = across != 0 ? 8 : 1;
      for (CellSet pairs = (cells | cells >> step) & kAllCells; pairs != 0; pairs &= pairs - 1) {
        const int cell = std::countr_zero(pairs);
        const auto row_of = [&](const Entry& entry) {
          const int code = 10 * entry.contents[cell] + entry.contents[cell + step];
          return rows_ + first +
                 static_cast<unsigned>(LifetimePredictor::pair_row(cell, across != 0, code) *
                                       width_);
        };
        const std::uint16_t* added = row_of(after);
        const std::uint16_t* removed = row_of(before);
        for (int v = 0; v < kVectors; ++v) {
          sums[v] = hn::Add(
              sums[v], hn::Sub(hn::Load(d, added + v * kLanes), hn::Load(d, removed + v * kLanes)));
        }
      }
    }
    for (int v = 0; v < kVectors; ++v) hn::Store(sums[v], d, &after.sum[first + v * kLanes]);
  }

  using Ring = BoardRing<8, 0>;
  std::array<Entry, Ring::kCount> entries_;
  Ring ring_;
  const std::uint16_t* rows_;
  int width_;
};

void predict_batch(const LifetimePredictor& predictor, std::span<const Position> positions,
                   std::span<const std::uint8_t> discs,
                   std::span<std::array<double, kDiscs>> moves) {
  const int width = predictor.network().shape().width;
  PairSums sums(predictor);
  LifetimeBatch batch(predictor.network());
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const std::int16_t* board = sums.sum(positions[i].board);
    const int counter = std::clamp<int>(positions[i].moves_until_rise, 1, kMovesPerRise);
    for (unsigned left = discs[i]; left != 0; left &= left - 1) {
      const int index = std::countr_zero(left);
      const int start = LifetimePredictor::start_row(counter, index + 1);
      batch.add(board, predictor.rows() + start * width, moves[i][index]);
    }
  }
  batch.finish();
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drop7 {
namespace {

// The network's features that one pair row stands for; 0 is none. A cell's own feature goes with
// its upward pair.
std::array<Feature, 2> pair_features(int column, int level, bool across, int code) {
  using namespace survival_feature;
  const int cell = column * kRows + level;
  const int here = code / 10;
  const int neighbour = code % 10;
  if (across) return {column < kColumns - 1 ? kAcross(cell, here, neighbour) : Feature{0}, 0};
  return {kCell(cell, here),
          level < kRows - 1 ? kUpward(cell - column, here, neighbour) : Feature{0}};
}

}  // namespace

HWY_EXPORT(predict_batch);

LifetimePredictor::LifetimePredictor(std::shared_ptr<const SurvivalNetwork> network)
    : network_(std::move(network)),
      rows_(std::size_t{start_row(kMovesPerRise, kDiscs) + 1} * network_->shape().width) {
  const int width = network_->shape().width;
  // Sums wrap, as the accumulators do.
  const auto add = [&](int row, int sign, std::array<Feature, 2> features) {
    for (const Feature feature : features) {
      for (int i = 0; i < width; ++i) {
        std::int16_t& sum = rows_.span()[row * width + i];
        sum = static_cast<std::int16_t>(sum + sign * network_->row(feature)[i]);
      }
    }
  };
  const auto add_to_starts = [&](const auto& features_of) {
    for (int counter = 1; counter <= kMovesPerRise; ++counter) {
      for (int disc = 1; disc <= kDiscs; ++disc) {
        add(start_row(counter, disc), 1, features_of(counter, disc));
      }
    }
  };
  using namespace survival_feature;
  add_to_starts([](int, int) { return std::array{kBias(0), Feature{0}}; });
  add_to_starts([](int counter, int disc) {
    return std::array{kCounter(counter - 1), kNextDisc(disc - 1)};
  });
  for (int cell = 0; cell < kCells; ++cell) {
    const int column = cell / kRows;
    const int level = cell % kRows;
    for (const bool across : {false, true}) {
      const auto empty = pair_features(column, level, across, 0);
      add_to_starts([&](int, int) { return empty; });
      for (int code = 1; code < kCodes; ++code) {
        const int row = pair_row(8 * column + level, across, code);
        add(row, 1, pair_features(column, level, across, code));
        add(row, -1, empty);
      }
    }
  }
}

void LifetimePredictor::predict(std::span<const Position> positions,
                                std::span<const std::uint8_t> discs,
                                std::span<std::array<double, kDiscs>> moves) const {
  DROP7_DISPATCH(predict_batch)(*this, positions, discs, moves);
}

}  // namespace drop7
#endif
