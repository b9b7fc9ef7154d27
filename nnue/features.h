#pragma once

// Sparse features. Each kind is a tuple of small numbers, its digits; a count that outgrows its
// digit is capped.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "drop7/board.h"

namespace drop7 {

// An index into the network's rows. 0 stands for no feature, and its row is all zeros.
using Feature = std::uint16_t;

template <std::size_t Digits>
struct FeatureKind {
  int first;
  std::array<std::int16_t, Digits> radix;  // most significant first

  constexpr int count() const {
    int product = 1;
    for (const int size : radix) product *= size;
    return product;
  }
  constexpr int end() const { return first + count(); }

  template <class... Digit>
  requires(sizeof...(Digit) == Digits) constexpr Feature operator()(Digit... digits) const {
    int offset = 0;
    std::size_t place = 0;
    ((offset = offset * radix[place++] + digits), ...);
    return static_cast<Feature>(first + offset);
  }
};

constexpr int kMostDigits = 6;

// A kind with any number of digits, for lists of them. By default it has no features.
struct AnyFeatureKind {
  constexpr AnyFeatureKind() = default;
  template <std::size_t Digits>
  constexpr AnyFeatureKind(const FeatureKind<Digits>& kind)  // NOLINT(google-explicit-constructor)
      : first(kind.first), count(kind.count()), digits(Digits) {
    static_assert(Digits <= kMostDigits);
    std::copy(kind.radix.begin(), kind.radix.end(), radix.begin());
  }

  constexpr int end() const { return first + count; }
  constexpr int digit(int feature, int place) const {
    int rest = feature - first;
    for (int lower = place + 1; lower < digits; ++lower) rest /= radix[lower];
    return rest % radix[place];
  }

  int first = 0;
  int count = 0;
  int digits = 0;
  std::array<std::int16_t, kMostDigits> radix{};
};

// A position's features, each always in the same slot, so that two positions are compared slot by
// slot. Unused slots hold 0.
constexpr int kSlots = 960;
using FeatureSlots = std::array<Feature, kSlots>;

constexpr int kCellSlots = 8 * kColumns;

}  // namespace drop7
