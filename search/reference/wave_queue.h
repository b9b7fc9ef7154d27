#pragma once

// Many cascades at the same wave, one board in each vector lane. Boards leave the queue as they
// settle, so no lane idles and no branch depends on one board.

#include <array>
#include <cstdint>

#include "search/spec.h"

namespace drop7 {

// All that travels with a board in play, in one lane.
struct Tag {
  static constexpr int kRevealsShift = 24;  // the points are below
  static constexpr int kSlotShift = 32;
  static constexpr int kSlotBits = 20;
  static constexpr int kDiscsShift = 52;
  static constexpr std::uint64_t kFlipped = std::uint64_t{1} << 60;
  static constexpr std::uint64_t kSample = std::uint64_t{1} << 61;
  static constexpr std::uint64_t kRiseToCome = std::uint64_t{1} << 62;
  static constexpr std::uint64_t kOver = std::uint64_t{1} << 63;

  static constexpr std::uint64_t of(std::uint64_t slot, std::uint64_t next_discs) {
    return slot << kSlotShift | next_discs << kDiscsShift;
  }

  constexpr std::int32_t points() const { return bits & ((1 << kRevealsShift) - 1); }
  constexpr std::uint32_t reveals() const { return (bits >> kRevealsShift) & 0xff; }  // so far
  constexpr std::uint32_t slot() const { return (bits >> kSlotShift) & ((1 << kSlotBits) - 1); }
  constexpr DiscSet next_discs() const { return (bits >> kDiscsShift) & kEveryDisc; }
  constexpr bool has(std::uint64_t flag) const { return (bits & flag) != 0; }

  std::uint64_t bits;
};

// Boards and their tags, a field to an array.
struct BoardQueue {
  static constexpr std::size_t kCapacity = std::size_t{kColumns} * kMaxStrata;
  // Room for a last vector to overhang; it also puts the arrays on different cache sets.
  using Field = std::array<std::uint64_t, kCapacity + 72>;

  Board board(std::size_t i) const {
    return {{planes[0][i], planes[1][i], planes[2][i], planes[3][i]}};
  }
  void set(std::size_t i, const Board& board, std::uint64_t tag) {
    for (int k = 0; k < 4; ++k) planes[k][i] = board.planes[k];
    tags[i] = tag;
  }

  alignas(64) std::array<Field, 4> planes;
  Field tags;
  std::size_t size;
};

// A wave is start_wave, then a number in each revealed cell, then finish_wave.
struct WaveQueue {
  // Moves the boards with nothing to pop to `settled`, after any rise that is to come. For the rest
  // it pays the wave, cracks covers and empties the cells of those that give way.
  void start_wave(int wave);
  // Takes the popped discs away and lets the others fall.
  void finish_wave();
  // Pays for cleared boards, marks finished games, makes the boards canonical and hashes them.
  void finish_settled();

  BoardQueue playing;
  BoardQueue settled;
  alignas(64) BoardQueue::Field popped;  // these two go with `playing`
  BoardQueue::Field revealed;
  BoardQueue::Field hashes;  // 32 bits for each of `settled`
};

}  // namespace drop7
