#include "search/reference/wave_queue.h"

#include <algorithm>

#include "base/runtime/vector_target.h"
#include "drop7/move.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/reference/wave_queue.cpp"
#include <hwy/foreach_target.h>  // must come before the other Highway headers
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// The rules in drop7/wave.h take compiler vectors; Highway does what those have no operator for.
constexpr hn::ScalableTag<std::uint64_t> kTag;
constexpr std::size_t kLanes = hn::MaxLanes(kTag);
using Lanes = std::uint64_t __attribute__((vector_size(8 * kLanes)));
using Planes = std::array<Lanes, 4>;
using Vector = hn::Vec<decltype(kTag)>;
using Mask = hn::Mask<decltype(kTag)>;

HWY_INLINE Vector vector_of(Lanes lanes) {
  Vector vector;
  hwy::CopyBytes<sizeof lanes>(&lanes, &vector);
  return vector;
}

HWY_INLINE Lanes lanes_of(Vector vector) {
  Lanes lanes;
  hwy::CopyBytes<sizeof lanes>(&vector, &lanes);
  return lanes;
}

HWY_INLINE Lanes load(const BoardQueue::Field& field, std::size_t i) {
  return lanes_of(hn::LoadU(kTag, &field[i]));
}
HWY_INLINE void store(Lanes lanes, BoardQueue::Field& field, std::size_t i) {
  hn::StoreU(vector_of(lanes), kTag, &field[i]);
}
HWY_INLINE void load(const BoardQueue& queue, std::size_t i, Planes& planes) {
  for (int k = 0; k < 4; ++k) planes[k] = load(queue.planes[k], i);
}

HWY_INLINE Mask is_zero(Lanes lanes) { return vector_of(lanes) == hn::Zero(kTag); }
HWY_INLINE bool any(Lanes lanes) { return !hn::AllTrue(kTag, is_zero(lanes)); }
// All ones in the lanes that are zero.
HWY_INLINE Lanes where_zero(Lanes lanes) { return lanes_of(hn::VecFromMask(kTag, is_zero(lanes))); }

// A bit for each lane that is zero.
HWY_INLINE unsigned zero_lanes(Lanes lanes) {
  std::array<std::uint8_t, 8> bits{};
  hn::StoreMaskBits(kTag, is_zero(lanes), bits.data());
  return bits[0];
}

// For each set of lanes, those lanes in order.
constexpr auto kPackings = [] {
  std::array<std::array<std::int64_t, kLanes>, 1 << kLanes> packings{};
  for (unsigned set = 0; set < packings.size(); ++set) {
    for (unsigned rest = set, i = 0; rest != 0; rest &= rest - 1) {
      packings[set][i++] = std::countr_zero(rest);
    }
  }
  return packings;
}();

// Moves a set of lanes to the front. Under GCC, Highway's Compress builds its table on every call.
struct Packer {
  HWY_INLINE explicit Packer(unsigned set)
      : order(hn::SetTableIndices(kTag, kPackings[set].data())), count(std::popcount(set)) {}

  HWY_INLINE Lanes operator()(Lanes lanes) const {
    return lanes_of(hn::TableLookupLanes(vector_of(lanes), order));
  }

  decltype(hn::SetTableIndices(kTag, kPackings[0].data())) order;
  std::size_t count;
};

HWY_INLINE Lanes occupied(const Planes& planes) {
  return planes[0] | planes[1] | planes[2] | planes[3];
}

// Raises the boards that have settled and wait for a rise. Returns whether there were any.
HWY_INLINE bool rise_settled(Planes& planes, Lanes& tags, Lanes popped) {
  const Lanes discs = occupied(planes);
  const Lanes rising = where_zero(popped | (discs & kTopCells) | (~tags & Tag::kRiseToCome));
  if (!any(rising)) return false;
  for (Lanes& plane : planes) plane += plane & rising;
  planes[3] |= rising & kFloorCells;
  tags += rising & ((where_zero(discs) & kClearPoints) + (kRisePoints - Tag::kRiseToCome));
  return true;
}

void part_settled(WaveQueue& queue) {
  const std::size_t size = queue.playing.size;
  std::size_t playing = 0;
  std::size_t settled = queue.settled.size;
  for (std::size_t i = 0; i < size; i += kLanes) {
    Planes planes;
    load(queue.playing, i, planes);
    Lanes tags = load(queue.playing.tags, i);
    Lanes popped = next_wave(planes).popped;
    if (any(tags & Tag::kRiseToCome) && rise_settled(planes, tags, popped)) {
      popped = next_wave(planes).popped;
    }
    const unsigned real = (1U << std::min(kLanes, size - i)) - 1;
    const Packer leaving(real & zero_lanes(popped));
    const Packer staying(real & ~zero_lanes(popped));
    for (int k = 0; k < 4; ++k) {
      store(leaving(planes[k]), queue.settled.planes[k], settled);
      store(staying(planes[k]), queue.playing.planes[k], playing);
    }
    store(leaving(tags), queue.settled.tags, settled);
    store(staying(tags), queue.playing.tags, playing);
    store(staying(popped), queue.popped, playing);
    settled += leaving.count;
    playing += staying.count;
  }
  queue.playing.size = playing;
  queue.settled.size = settled;
}

void start_wave(WaveQueue& queue, int wave) {
  part_settled(queue);
  BoardQueue& boards = queue.playing;
  const std::size_t size = boards.size;
  if (size == 0) return;
  for (std::size_t i = 0; i < size; i += kLanes) {
    const Lanes popped = load(queue.popped, i);
    const Lanes low = load(boards.planes[0], i);
    const Lanes covers = load(boards.planes[3], i);
    const Wave<Lanes> hits = wave_of(popped, covers, low);
    store((low | (hits.hit & covers)) & ~hits.revealed, boards.planes[0], i);
    store(covers & ~hits.revealed, boards.planes[3], i);
    store(hits.revealed, queue.revealed, i);
    const Lanes count = lanes_of(hn::PopulationCount(vector_of(popped)));
    store(load(boards.tags, i) + count * static_cast<std::uint32_t>(kWavePoints[wave]), boards.tags,
          i);
  }
}

void finish_wave(WaveQueue& queue) {
  BoardQueue& boards = queue.playing;
  const std::size_t size = boards.size;
  store(Lanes{}, queue.popped, size);
  for (std::size_t i = 0; i < size; i += kLanes) {
    Planes planes;
    load(boards, i, planes);
    Lanes gaps = load(queue.popped, i);
    // Two steps a turn: few columns lose more, so the branch is seldom mispredicted.
    do {
      for (int step = 0; step < 2; ++step) {
        const Fall<Lanes> fall(gaps);
        for (Lanes& plane : planes) fall.carry(plane);
        fall.carry(gaps);
      }
    } while (any(gaps));
    for (int k = 0; k < 4; ++k) store(planes[k], boards.planes[k], i);
  }
}

HWY_INLINE Lanes mirror_of(Lanes cells) {
  alignas(16) static constexpr std::uint64_t kOrder[2] = {0x0700010203040506, 0x0f08090a0b0c0d0e};
  return lanes_of(hn::TableLookupBytes(vector_of(cells), hn::LoadDup128(kTag, kOrder)));
}

// All ones where the text of `planes` is not greater than that of `mirror`, as is_canonical.
HWY_INLINE Lanes where_canonical(const Planes& planes, const Planes& mirror) {
  Lanes differing{};
  Lanes greater{};
  for (int k = 0; k < 4; ++k) {
    const Lanes here = planes[k] ^ mirror[k];
    greater ^= (greater ^ planes[k]) & here;
    differing |= here;
  }
  Lanes levels = (differing | differing >> 8 | differing >> 16) & 0x7f;
  for (int shift = 1; shift < kRows; shift *= 2) levels |= levels >> shift;
  const Lanes top = levels ^ (levels >> 1);
  const Lanes row = differing & (top | top << 8 | top << 16);
  return where_zero(row & -row & greater);
}

HWY_INLINE Lanes hash_of(const Planes& planes) {
  const Lanes sum = planes[0] + planes[1] * 0xc2b2ae3d27d4eb4f + planes[2] * 0xd6e8feb86659fd93 +
                    planes[3] * 0xff51afd7ed558ccd;
  // The last columns reach only the top bits of the sum, so those are folded down.
  return (sum ^ sum >> 29) * 0x9e3779b97f4a7c15 >> 32;
}

void finish_settled(WaveQueue& queue) {
  BoardQueue& boards = queue.settled;
  const std::size_t size = boards.size;
  for (std::size_t i = 0; i < size; i += kLanes) {
    Planes planes;
    Planes mirror;
    load(boards, i, planes);
    for (int k = 0; k < 4; ++k) mirror[k] = mirror_of(planes[k]);
    const Lanes flip = ~where_canonical(planes, mirror);
    for (int k = 0; k < 4; ++k) {
      planes[k] ^= (planes[k] ^ mirror[k]) & flip;
      store(planes[k], boards.planes[k], i);
    }
    store(hash_of(planes), queue.hashes, i);
    const Lanes discs = occupied(planes);
    Lanes tags = load(boards.tags, i) + (where_zero(discs) & kClearPoints);
    // A rise that is still to come found no room.
    static_assert(Tag::kRiseToCome << 1 == Tag::kOver);
    tags |= (tags << 1 | where_zero(discs ^ kAllCells)) & Tag::kOver;
    store(tags ^ (flip & Tag::kFlipped), boards.tags, i);
  }
}

}  // namespace
}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drop7 {
namespace {
HWY_EXPORT(start_wave);
HWY_EXPORT(finish_wave);
HWY_EXPORT(finish_settled);
}  // namespace

void WaveQueue::start_wave(int wave) { DROP7_DISPATCH(start_wave)(*this, wave); }
void WaveQueue::finish_wave() { DROP7_DISPATCH(finish_wave)(*this); }
void WaveQueue::finish_settled() { DROP7_DISPATCH(finish_settled)(*this); }

}  // namespace drop7
#endif
