// A board's cells as vector lanes, eight to a column. Compiled once a target.

#if defined(DROP7_NNUE_CELL_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DROP7_NNUE_CELL_LANES_INL_H
#undef DROP7_NNUE_CELL_LANES_INL_H
#else
#define DROP7_NNUE_CELL_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "drop7/board.h"
#include "nnue/features.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Comparing these gives masks: -1 for true, 0 for false.
using Levels = std::int16_t __attribute__((vector_size(16)));
constexpr int kGroup = std::clamp(HWY_MAX_BYTES / 16, 1, 4);  // columns that are read at once
using GroupLevels = std::int16_t __attribute__((vector_size(16 * kGroup)));

// A number for each cell, at 8 × column + level.
class CellArray {
 public:
  // Makes the cells all round the board read as 0.
  HWY_INLINE void clear_border() {
    store(-8, Levels{});
    store(kCellSlots, Levels{});
  }

  HWY_INLINE GroupLevels operator[](int cell) const {
    GroupLevels lanes;
    std::memcpy(&lanes, &numbers_[8 + cell], sizeof lanes);
    return lanes;
  }
  HWY_INLINE int at(int cell) const { return numbers_[8 + cell]; }
  template <class Lanes>
  HWY_INLINE void store(int cell, Lanes lanes) {
    std::memcpy(&numbers_[8 + cell], &lanes, sizeof lanes);
  }

 private:
  alignas(16) std::array<std::int16_t, kCellSlots + 16> numbers_;
};

// The last group overlaps the one before it.
constexpr int kGroups = (kColumns + kGroup - 1) / kGroup;
constexpr int first_cell(int group) { return 8 * std::min(group * kGroup, kColumns - kGroup); }

HWY_INLINE GroupLevels lane_numbers() {
  static constexpr auto kNumbers = [] {
    std::array<std::int16_t, 8 * std::size_t{kGroup}> numbers{};
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
  }();
  GroupLevels lanes;
  std::memcpy(&lanes, kNumbers.data(), sizeof lanes);
  return lanes;
}

template <class Lanes>
HWY_INLINE Lanes repeated(int value) {
  return Lanes{} + static_cast<std::int16_t>(value);
}

// The mask of the group's cells that are in `cells`.
HWY_INLINE GroupLevels group_mask(CellSet cells, int first) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  const hn::ScalableTag<std::int16_t> d;
  const CellSet bits = cells >> first;
  return GroupLevels(
      hn::VecFromMask(d, hn::LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&bits))).raw);
#else
  constexpr std::array<std::uint16_t, 16> kBits = {1,   2,   4,    8,    16,   32,   64,    128,
                                                   256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
  GroupLevels bits;
  std::memcpy(&bits, kBits.data(), sizeof bits);
  return (bits & repeated<GroupLevels>(static_cast<int>(cells >> first & 0xffff))) == bits;
#endif
}

HWY_INLINE GroupLevels group_content(const Board& board, int first) {
  GroupLevels content{};
  for (int k = 3; k >= 0; --k) content = content + content - group_mask(board.planes[k], first);
  return content;
}

template <class Lanes>
HWY_INLINE Lanes capped(Lanes values, int most) {
  const auto cap = repeated<Lanes>(most);
  return values < cap ? values : cap;
}

// The feature with these digits in each lane of `where`, and 0 elsewhere.
template <class Lanes, std::size_t Digits, class... Digit>
HWY_INLINE Lanes features_at(Lanes where, const FeatureKind<Digits>& kind, Digit... digits) {
  static_assert(sizeof...(Digit) == Digits);
  // Unsigned, since features pass 32,767.
  typedef Feature Features __attribute__((vector_size(sizeof(Lanes))));
  Features offset{};
  std::size_t place = 0;
  ((offset = offset * static_cast<Feature>(kind.radix[place++]) + Features(digits)), ...);
  return where & Lanes(offset + static_cast<Feature>(kind.first));
}

template <class Lanes>
HWY_INLINE void store_slots(FeatureSlots& slots, int first, Lanes features) {
  std::memcpy(&slots[first], &features, sizeof features);
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
