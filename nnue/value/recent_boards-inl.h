// The lines of a thread's last few boards, so that the next can start from the most similar. Sums
// wrap, so the result does not depend on where they start. Compiled once a target.

#if defined(DROP7_NNUE_VALUE_RECENT_BOARDS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DROP7_NNUE_VALUE_RECENT_BOARDS_INL_H
#undef DROP7_NNUE_VALUE_RECENT_BOARDS_INL_H
#else
#define DROP7_NNUE_VALUE_RECENT_BOARDS_INL_H
#endif

#include <hwy/highway.h>

#include <memory>
#include <utility>

#include "nnue/board_ring.h"
#include "nnue/value/network.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

struct SummedLines {
  alignas(64) FeatureSlots slots{};
  alignas(64) LineNumbers lines{};
};

class RecentBoards {
 public:
  // The thread's own, emptied if they were for other weights.
  static RecentBoards& of(const ValueNetwork& network) {
    thread_local const auto recent = std::make_unique<RecentBoards>();
    if (std::exchange(recent->revision_, network.revision()) != network.revision()) {
      recent->ring_.clear();
    }
    return *recent;
  }

  // The most similar one, unless starting from nothing is less work.
  HWY_INLINE const SummedLines& nearest(const Board& board) const {
    return entries_[ring_.nearest(board, board.disc_count() * 5 / 8 + 1)];
  }
  bool is_nothing(const SummedLines& entry) const { return &entry == &entries_[Ring::kNone]; }

  // The entry to fill for this board. One that fills the same cells as its `nearest` takes that
  // entry, which spares a copy and keeps the others for longer.
  HWY_INLINE SummedLines& add(const Board& board, const SummedLines& nearest) {
    const auto index = static_cast<int>(&nearest - entries_.data());
    if (!is_nothing(nearest) && board.occupied() == ring_[index].occupied()) {
      ring_.replace(index, board);
      return entries_[index];
    }
    SummedLines& entry = entries_[ring_.next()];
    ring_.add(board);
    return entry;
  }

  const Feature* const mirror = mirror_features().data();

 private:
  // A disc that comes or goes changes features all along its column and its row.
  using Ring = BoardRing<15, 2>;

  std::array<SummedLines, Ring::kCount + 1> entries_;
  Ring ring_;
  std::uint64_t revision_ = 0;
};

// Bit i says whether a[i] and b[i] differ, for 64 slots.
HWY_INLINE std::uint64_t differing_slots(const Feature* a, const Feature* b) {
  std::uint64_t bits = 0;
#if HWY_TARGET == HWY_SCALAR
  for (int i = 0; i < 64; ++i) bits |= std::uint64_t{a[i] != b[i]} << i;
#else
  const hn::CappedTag<Feature, 32> d;
  for (std::size_t i = 0; i < 64; i += hn::Lanes(d)) {
    std::uint64_t part = 0;
    hn::StoreMaskBits(d, hn::Ne(hn::Load(d, a + i), hn::Load(d, b + i)),
                      reinterpret_cast<std::uint8_t*>(&part));
    bits |= part << i;
  }
#endif
  return bits;
}

// Calls note(index, slot) for each of 64 slots that differs, counting on from `index`, and returns
// the count. It notes eight at a time, past the end if need be: a loop whose length varies less is
// foreseen better.
template <class Note>
HWY_INLINE int for_differing_slots(const FeatureSlots& now, const FeatureSlots& before, int first,
                                   int index, const Note& note) {
  auto bits = differing_slots(&now[first], &before[first]);
  const int end = index + std::popcount(bits);
  do {
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i, bits &= bits - 1) {
      note(index++, first + std::countr_zero(bits | std::uint64_t{1} << 63));
    }
  } while (bits != 0);
  return end;
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
