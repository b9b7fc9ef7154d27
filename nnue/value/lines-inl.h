// From a position to the accumulators of a value network (see lines.h). Compiled once a target.

#if defined(DROP7_NNUE_VALUE_LINES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DROP7_NNUE_VALUE_LINES_INL_H
#undef DROP7_NNUE_VALUE_LINES_INL_H
#else
#define DROP7_NNUE_VALUE_LINES_INL_H
#endif

#include <hwy/highway.h>

#include <type_traits>
#include <utility>

#include "nnue/value/inputs-inl.h"
#include "nnue/value/network.h"
#include "nnue/value/recent_boards-inl.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

constexpr std::uint16_t kNoChange = UINT16_MAX;

struct alignas(8) LineChange {
  Feature added;
  Feature removed;
  LinePair lines;
  std::uint16_t next;  // the next change to the same column line, or kNoChange
};

// Returns their number. The centre's slots change two pairs of lines each.
HWY_INLINE int list_line_changes(const FeatureSlots& now, const FeatureSlots& before,
                                 int slot_count, const Feature* mirror, LineChange* changes) {
  std::array<std::uint16_t, kSlots + 8> slots;
  int listed = 0;
  for (int first = 0; first < slot_count; first += 64) {
    listed = for_differing_slots(now, before, first, listed,
                                 [&](int index, int slot) { slots[index] = slot; });
  }
  int count = 0;
  for (const int slot : std::span(slots).first(listed)) {
    const SlotLines place = kSlotLines[slot];
    // Without branches: which half a change is in cannot be predicted.
    const Feature added = now[slot];
    const Feature removed = before[slot];
    changes[count] = {added, removed, place.as_it_is, 0};
    count += static_cast<int>(place.in_left_half);
    changes[count] = {mirror[added], mirror[removed], place.mirrored, 0};
    count += static_cast<int>(place.in_right_half);
  }
  return count;
}

// Some channels of a line, held in registers. The lanes are unsigned, whose wrapping is defined.
template <int Channels>
class LineSum {
 public:
  HWY_INLINE explicit LineSum(std::uint16_t* line) : line_(line) {
#pragma GCC unroll 16
    for (int v = 0; v < kVectors; ++v) sums_[v] = hn::Load(d, line + v * kLanes);
  }

  template <bool Removes>
  HWY_INLINE void change(const std::uint16_t* added, const std::uint16_t* removed) {
#pragma GCC unroll 16
    for (int v = 0; v < kVectors; ++v) {
      sums_[v] = hn::Add(sums_[v], hn::Load(d, added + v * kLanes));
      if (Removes) sums_[v] = hn::Sub(sums_[v], hn::Load(d, removed + v * kLanes));
    }
  }

  HWY_INLINE void store() const {
#pragma GCC unroll 16
    for (int v = 0; v < kVectors; ++v) hn::Store(sums_[v], d, line_ + v * kLanes);
  }

 private:
  using Tag = hn::CappedTag<std::uint16_t, kChannelStep>;
  static constexpr Tag d{};
  static constexpr int kLanes = hn::MaxLanes(d);
  static constexpr int kVectors = Channels / kLanes;

  hn::Vec<Tag> sums_[kVectors];
  std::uint16_t* line_;
};

// `Width` is the network's, or 0 if that is known only at run time.
template <bool Removes, int Width>
HWY_INLINE void change_lines(const ValueNetwork& network, std::span<LineChange> changes,
                             LineNumbers& numbers) {
  constexpr int kHeld = Width != 0 ? LineLayout(Width).columns.channels : kChannelStep;
  const int width = Width != 0 ? Width : network.shape().width;
  const LineLayout layout(width);
  const auto* rows = reinterpret_cast<const std::uint16_t*>(network.rows.span().data());
  auto* lines = reinterpret_cast<std::uint16_t*>(numbers.data());
  const auto apply = [&](auto& sum, const LineChange& change, int channel) HWY_ATTR {
    sum.template change<Removes>(rows + static_cast<unsigned>(change.added * width) + channel,
                                 rows + static_cast<unsigned>(change.removed * width) + channel);
  };

  // Chains each column line's changes, so that the line is loaded and stored once.
  std::array<std::uint16_t, ColumnLines::kShared + 1> first;
  first.fill(kNoChange);
  unsigned changed_lines = 0;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const int line = changes[i].lines.column;
    const std::uint16_t* added = rows + static_cast<unsigned>(changes[i].added * width);
    for (int channel = 0; channel < width; channel += 32) __builtin_prefetch(added + channel);
    changes[i].next = std::exchange(first[line], i);
    changed_lines |= 1U << line;
  }

  for (; changed_lines != 0; changed_lines &= changed_lines - 1) {
    const int line = std::countr_zero(changed_lines);
    for (int channel = 0; channel < layout.columns.channels; channel += kHeld) {
      LineSum<kHeld> column(lines + layout.columns.at(line) + channel);
      for (unsigned i = first[line]; i != kNoChange; i = changes[i].next) {
        const LineChange& change = changes[i];
        apply(column, change, channel);
        // The change's row line is done in the first pass.
        for (int at = 0; channel == 0 && at < layout.rows.channels; at += kChannelStep) {
          LineSum<kChannelStep> row(lines + layout.rows.at(change.lines.row) + at);
          apply(row, change, layout.rows.first_channel + at);
          row.store();
        }
      }
      column.store();
    }
  }
}

template <bool Removes>
HWY_INLINE void change_lines(const ValueNetwork& network, std::span<LineChange> changes,
                             LineNumbers& numbers) {
  switch (network.shape().width) {
    case 128: return change_lines<Removes, 128>(network, changes, numbers);
    case 192: return change_lines<Removes, 192>(network, changes, numbers);
    case 256: return change_lines<Removes, 256>(network, changes, numbers);
    default: return change_lines<Removes, 0>(network, changes, numbers);
  }
}

// The result stays valid until the thread's next call.
inline const SummedLines& sum_lines(const ValueNetwork& network, Position position,
                                    RecentBoards& recent) {
  position.moves_until_rise = std::clamp<std::uint8_t>(position.moves_until_rise, 1, kMovesPerRise);
  const SummedLines& before = recent.nearest(position.board);
  alignas(64) FeatureSlots slots;
  read_value_features(position, network.inputs(), slots);
  std::array<LineChange, 2 * kSlots> changes;
  const int count =
      list_line_changes(slots, before.slots, network.slot_count(), recent.mirror, changes.data());
  SummedLines& after = recent.add(position.board, before);
  std::copy_n(slots.begin(), network.slot_count(), after.slots.begin());
  if (&after != &before)
    std::copy_n(before.lines.begin(), LineLayout(network.shape().width).size(),
                after.lines.begin());
  if (recent.is_nothing(before)) {
    change_lines<false>(network, std::span(changes).first(count), after.lines);
  } else {
    change_lines<true>(network, std::span(changes).first(count), after.lines);
  }
  return after;
}

struct MixWeights {
  const std::int16_t* first;
  int width;
};

// A vector of one family's channels, in all its lines. Sums saturate, in an order that is the same
// for both halves.
template <class Family, class Tag>
class LineMixer {
 public:
  using Vector = hn::Vec<Tag>;

  HWY_INLINE LineMixer(MixWeights mix, const Family& family, const LineNumbers& lines, int channel)
      : first_(&lines[family.at(0) + channel]), stride_(family.channels) {
    const auto weight = [&](int input) HWY_ATTR {
      return hn::LoadU(Tag(), mix.first + input * mix.width + family.first_channel + channel);
    };
    for (int input = 0; input < kMixTotal; ++input) weights_[input] = weight(input);
    Vector total = hn::Zero(Tag());
#pragma GCC unroll 7
    for (int i = 0; i < Family::kPerHalf; ++i) {
      total = hn::SaturatedAdd(
          total, hn::ShiftRight<2>(hn::SaturatedAdd(line(i), line(i + Family::kPerHalf))));
    }
    common_ = hn::SaturatedAdd(hn::MulFixedPoint15(total, weight(kMixTotal)),
                               hn::MulFixedPoint15(line(Family::kShared), weight(kMixShared)));
  }

  HWY_INLINE Vector unit(int own) const {
    Vector sum = hn::SaturatedAdd(common_, hn::MulFixedPoint15(line(own), weights_[kMixOwn]));
#pragma GCC unroll 3
    for (int which = 0; which < kMixTotal - kMixNear; ++which) {
      const int other = Family::near(own, which);
      if (other == kNoLine) continue;
      sum = hn::SaturatedAdd(sum, hn::MulFixedPoint15(line(other), weights_[kMixNear + which]));
    }
    return hn::Min(hn::Max(sum, hn::Zero(Tag())), hn::Set(Tag(), kMostUnit));
  }

 private:
  HWY_INLINE Vector line(int index) const { return hn::LoadU(Tag(), first_ + index * stride_); }

  Vector weights_[kMixTotal];
  Vector common_;
  const std::int16_t* first_;
  std::ptrdiff_t stride_;
};

// Pools a vector of products, from `channel` on.
template <class Tag, class Family, class Out>
HWY_INLINE void pool_products(Tag d, MixWeights mix, const Family family, const LineNumbers& lines,
                              int channel, Out& out) {
  const int products = family.channels / 2;
  const LineMixer<Family, Tag> first(mix, family, lines, channel);
  const LineMixer<Family, Tag> second(mix, family, lines, products + channel);
#pragma GCC unroll 2
  for (int half = 0; half < 2; ++half) {
    auto sum = hn::Zero(d);
    auto most = hn::Zero(d);
#pragma GCC unroll 7
    for (int i = 0; i < Family::kPerHalf; ++i) {
      const int line = half * Family::kPerHalf + i;
      const auto a = first.unit(line);
      const auto b = second.unit(line);
      if constexpr (std::is_same_v<Out, ValueActivations>) {
        hn::StoreU(a, d, &out.units[family.at(line) + channel]);
        hn::StoreU(b, d, &out.units[family.at(line) + products + channel]);
      }
      const auto product = hn::MulFixedPoint15(hn::ShiftLeft<5>(a), hn::Add(b, b));
      sum = hn::Add(sum, product);
      most = hn::Max(most, product);
    }
    std::int16_t* pooled = &out.accumulators[half][family.first_channel + channel];
    hn::StoreU(hn::ShiftRight<1>(sum), d, pooled);
    hn::StoreU(most, d, pooled + products);
  }
}

template <class Family, class Out>
HWY_INLINE void pool_family(MixWeights mix, const Family family, const LineNumbers& lines,
                            Out& out) {
  constexpr hn::CappedTag<std::int16_t, kChannelStep> widest;
  constexpr hn::CappedTag<std::int16_t, kChannelStep / 2> narrower;
  constexpr int kLanes = hn::MaxLanes(widest);
  int channel = 0;
  for (; channel + kLanes <= family.channels / 2; channel += kLanes) {
    pool_products(widest, mix, family, lines, channel, out);
  }
  if constexpr (kLanes > kChannelStep / 2) {
    if (channel < family.channels / 2) pool_products(narrower, mix, family, lines, channel, out);
  }
}

template <int Width, class Out>
HWY_NOINLINE void pool_lines(const ValueNetwork& network, const LineNumbers& lines, Out& out) {
  const int width = Width != 0 ? Width : network.shape().width;
  const LineLayout layout(width);
  const MixWeights mix{network.mix_weights.data(), width};
  pool_family(mix, layout.columns, lines, out);
  pool_family(mix, layout.rows, lines, out);
}

// Fills the accumulators of `out`, and its units if it has them.
template <class Out>
HWY_INLINE void pool_lines(const ValueNetwork& network, const LineNumbers& lines, Out& out) {
  switch (network.shape().width) {
    case 128: return pool_lines<128>(network, lines, out);
    case 192: return pool_lines<192>(network, lines, out);
    case 256: return pool_lines<256>(network, lines, out);
    default: return pool_lines<0>(network, lines, out);
  }
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
