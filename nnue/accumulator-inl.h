// Sums a position's rows, starting from the most similar board that the thread saw lately. Sums
// wrap, so the result does not depend on where they start. Compiled once a target.

#if defined(DROP7_NNUE_ACCUMULATOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DROP7_NNUE_ACCUMULATOR_INL_H
#undef DROP7_NNUE_ACCUMULATOR_INL_H
#else
#define DROP7_NNUE_ACCUMULATOR_INL_H
#endif

#include <hwy/highway.h>

#include <memory>
#include <utility>

#include "nnue/board_ring.h"
#include "nnue/network.h"
#include "nnue/survival_features-inl.h"
#include "nnue/value_features-inl.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

using Accumulators = std::array<std::array<std::int16_t, kMostWidth>, 2>;

struct Accumulated {
  alignas(64) FeatureSlots slots{};
  alignas(64) Accumulators accumulators{};
};

// What a thread made of its last few boards.
template <class Entry>
class RecentBoards {
 public:
  // The thread's own, emptied if they were for other weights.
  static RecentBoards& of(const Network& network) {
    thread_local const auto recent = std::make_unique<RecentBoards>();
    if (std::exchange(recent->revision_, network.revision()) != network.revision()) {
      recent->ring_.clear();
    }
    return *recent;
  }

  // The most similar one, unless starting from nothing is less work.
  HWY_INLINE const Entry& nearest(const Board& board) const {
    return entries_[ring_.nearest(board, board.disc_count() / 4 + 1)];
  }
  bool is_nothing(const Entry& entry) const { return &entry == &entries_[BoardRing::kNone]; }

  // The entry to fill for this board, which is not the one that nearest() gave.
  HWY_INLINE Entry& add(const Board& board) {
    Entry& entry = entries_[ring_.next()];
    ring_.add(board);
    return entry;
  }

  const Feature* const mirror = mirror_features().data();

 private:
  std::array<Entry, BoardRing::kCount + 1> entries_;
  BoardRing ring_;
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

// The features that came and went, slot by slot; sided ones first.
struct FeatureChanges {
  FeatureSlots added;
  FeatureSlots removed;
  int sided = 0;
  int count = 0;
};

template <bool TwoSided>
HWY_INLINE void list_changes(const FeatureSlots& now, const FeatureSlots& before,
                             FeatureChanges& changes) {
  int count = 0;
#pragma GCC unroll 7
  for (int first = TwoSided ? 0 : kSidedSlots; first < kSlots; first += 64) {
    if (first == kSidedSlots) changes.sided = count;
    count = for_differing_slots(now, before, first, count, [&](int index, int slot) {
      changes.added[index] = now[slot];
      changes.removed[index] = before[slot];
    });
  }
  changes.count = count;
}

// Changes `Span` lanes of both accumulators, from `first` on. The lanes are unsigned, whose
// wrapping is defined. `Removes` is false when starting from nothing.
template <bool TwoSided, bool Removes, int Span>
HWY_INLINE void apply_span(const Network& network, const FeatureChanges& changes,
                           const Feature* mirror, int first, const Accumulators& before,
                           Accumulators& after) {
  constexpr hn::CappedTag<std::uint16_t, 32> d;
  constexpr int kLanes = hn::MaxLanes(d);
  constexpr int kVectors = Span / kLanes;
  const auto* rows = reinterpret_cast<const std::uint16_t*>(network.rows.span().data()) + first;
  const std::size_t width = network.shape().width;
  hn::Vec<decltype(d)> sums[kVectors];
  const auto change = [&](Feature added, Feature removed) HWY_ATTR {
    for (int v = 0; v < kVectors; ++v) {
      sums[v] = hn::Add(sums[v], hn::Load(d, rows + added * width + v * kLanes));
      if (Removes) sums[v] = hn::Sub(sums[v], hn::Load(d, rows + removed * width + v * kLanes));
    }
  };
  const auto lanes_of = [&](int side, int v) {
    return reinterpret_cast<std::uint16_t*>(&after[side][first + v * kLanes]);
  };
  const auto old_lanes = [&](int side, int v) HWY_ATTR {
    return hn::Load(d, reinterpret_cast<const std::uint16_t*>(&before[side][first + v * kLanes]));
  };

  for (auto& sum : sums) sum = hn::Zero(d);
  for (int i = changes.sided; i < changes.count; ++i) change(changes.added[i], changes.removed[i]);
  if constexpr (!TwoSided) {
    for (int v = 0; v < kVectors; ++v)
      hn::Store(hn::Add(sums[v], old_lanes(0, v)), d, lanes_of(0, v));
    return;
  }
  for (int v = 0; v < kVectors; ++v) {
    hn::Store(hn::Add(sums[v], old_lanes(1, v)), d, lanes_of(1, v));
    sums[v] = hn::Add(sums[v], old_lanes(0, v));
  }
  for (int i = 0; i < changes.sided; ++i) change(changes.added[i], changes.removed[i]);
  for (int v = 0; v < kVectors; ++v) {
    hn::Store(sums[v], d, lanes_of(0, v));
    sums[v] = hn::Load(d, lanes_of(1, v));
  }
  for (int i = 0; i < changes.sided; ++i) {
    change(mirror[changes.added[i]], mirror[changes.removed[i]]);
  }
  for (int v = 0; v < kVectors; ++v) hn::Store(sums[v], d, lanes_of(1, v));
}

template <bool TwoSided, bool Removes>
HWY_INLINE void apply_changes(const Network& network, const FeatureChanges& changes,
                              const Feature* mirror, const Accumulators& before,
                              Accumulators& after) {
  // As many lanes as eight registers hold, while the width lasts.
  constexpr int kLong = std::min<int>(2 * kWidthStep, 8 * hn::MaxLanes(hn::ScalableTag<Feature>()));
  const int width = network.shape().width;
  int first = 0;
  for (; first + kLong <= width; first += kLong) {
    apply_span<TwoSided, Removes, kLong>(network, changes, mirror, first, before, after);
  }
  if constexpr (kLong > kWidthStep) {
    if (first < width) {
      apply_span<TwoSided, Removes, kWidthStep>(network, changes, mirror, first, before, after);
    }
  }
}

// The result stays valid until the thread's next call. It leaves out the next disc.
template <bool TwoSided>
const Accumulated& accumulate(const Network& network, Position position,
                              RecentBoards<Accumulated>& recent) {
  position.moves_until_rise = std::clamp<std::uint8_t>(position.moves_until_rise, 1, kMovesPerRise);
  const Accumulated& before = recent.nearest(position.board);
  Accumulated& after = recent.add(position.board);
  if constexpr (TwoSided) {
    read_value_features(position, after.slots);
  } else {
    read_survival_features(position, after.slots);
  }
  FeatureChanges changes;
  list_changes<TwoSided>(after.slots, before.slots, changes);
  if (recent.is_nothing(before)) {
    apply_changes<TwoSided, false>(network, changes, recent.mirror, before.accumulators,
                                   after.accumulators);
  } else {
    apply_changes<TwoSided, true>(network, changes, recent.mirror, before.accumulators,
                                  after.accumulators);
  }
  return after;
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
