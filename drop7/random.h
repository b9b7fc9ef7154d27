#pragma once

#include <cstdint>

#include "drop7/move.h"

namespace drop7 {

constexpr std::uint32_t kGoldenStep = 0x9e3779b9;
constexpr std::uint32_t kEventStep = 0x85ebca6b;
constexpr std::uint32_t kRevealDomain = 0x5245564c;

constexpr std::uint32_t mix(std::uint32_t x) {
  x = (x ^ (x >> 16)) * 0x7feb352d;
  x = (x ^ (x >> 15)) * 0x846ca68b;
  return x ^ (x >> 16);
}

// A number from 0 to count - 1, from 32 random bits.
constexpr std::uint32_t below(std::uint32_t count, std::uint32_t bits) {
  return static_cast<std::uint32_t>((std::uint64_t{bits} * count) >> 32);
}

constexpr int disc_from(std::uint32_t bits) { return 1 + static_cast<int>(below(kDiscs, bits)); }

class Mulberry32 {
 public:
  constexpr explicit Mulberry32(std::uint32_t state) : state_(state) {}

  constexpr std::uint32_t next() {
    state_ += 0x6d2b79f5;
    std::uint32_t v = (state_ ^ (state_ >> 15)) * (state_ | 1);
    v ^= v + (v ^ (v >> 7)) * (v | 61);
    return v ^ (v >> 14);
  }

  // As a RevealSource.
  constexpr int operator()(Cover /*cover*/) { return disc_from(next()); }

 private:
  std::uint32_t state_;
};

}  // namespace drop7
