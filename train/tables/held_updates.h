// One thread's updates to the commonest entries, held back and added up. Every thread reads those
// entries at nearly every move, and each write takes their cache line from all of the others.
#pragma once

#include <cmath>
#include <vector>

#include "ntuple/tables.h"

namespace drop7 {

class HeldUpdates {
 public:
  // An entry is common once its A has reached `common`. Between them, the threads hold back at most
  // two whole steps of an entry, or they would overshoot together.
  HeldUpdates(float common, int threads)
      : common_(common), most_beta_(2.0F / static_cast<float>(threads)), held_(kPlaces) {}

  bool takes(float absolute, float beta) const {
    return absolute >= common_ && 4 * beta <= most_beta_;
  }

  void add(Slot slot, std::uint32_t underlying, float beta, float step, float delta) {
    Held& held = held_[(reinterpret_cast<std::uintptr_t>(slot.bits) * 0x9e3779b97f4a7c15) >>
                       (64 - kPlaceBits)];
    if (held.slot.bits != slot.bits) {
      write(held);
      held.slot = slot;
      held.underlying = underlying;
    }
    held.weight += beta * step;
    held.sums.error += delta;
    held.sums.absolute += std::abs(delta);
    held.beta += beta + most_beta_ / kMostUpdates;
    if (held.beta >= most_beta_) write(held);
  }

  // Call it before any table is let go.
  void write_all() {
    for (Held& held : held_) write(held);
  }

 private:
  static constexpr int kPlaceBits = 12;
  static constexpr std::size_t kPlaces = 1 << kPlaceBits;
  static constexpr float kMostUpdates = 64;

  struct Held {
    Slot slot{};
    std::uint32_t underlying = 0;
    float weight = 0;
    Accumulators sums{};
    float beta = 0;
  };

  static void write(Held& held) {
    if (held.slot.bits == nullptr) return;
    const float weight =
        float_from_bits(load_relaxed(*held.slot.bits) ^ held.underlying) + held.weight;
    const Accumulators sums = load_relaxed(*held.slot.accumulators);
    store_relaxed(*held.slot.bits, float_bits(weight) ^ held.underlying);
    store_relaxed(*held.slot.accumulators,
                  {sums.error + held.sums.error, sums.absolute + held.sums.absolute});
    held = {};
  }

  float common_;
  float most_beta_;
  std::vector<Held> held_;
};

}  // namespace drop7
