// Tables wait on memory. So a batch goes in three passes: list the entries that it reads, leaving
// out those that the board before has just read; fetch them, prefetching far ahead; and add them up
// in the specified order, a board to a vector lane.

#include "ntuple/evaluate.h"

#include "base/runtime/vector_target.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ntuple/evaluate.cpp"
#include <hwy/foreach_target.h>  // must come before the other Highway headers
#include <hwy/highway.h>

#include <cstring>

#include "ntuple/features-inl.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {
namespace {

constexpr int kBatch = 64;
constexpr int kMostReads = kBatch * kMostTables;
constexpr int kPrefetchAhead = 48;
constexpr int kEarlyPrefetches = 2;

// For each set of lanes, after the first, that begin a run of equal keys: the run that each lane
// lies in.
constexpr auto kRunOfLane = [] {
  std::array<std::array<std::int32_t, kLanes>, 1 << (kLanes - 1)> runs{};
  for (unsigned starts = 0; starts < runs.size(); ++starts) {
    for (int lane = 0; lane < kLanes; ++lane) {
      runs[starts][lane] = std::popcount(starts & ((1U << lane) - 1));
    }
  }
  return runs;
}();

// For each set of lanes, those lanes in order. Highway 1.0.3's own Compress copies its whole table
// to the stack at every call.
constexpr auto kLanesInSet = [] {
  std::array<std::array<std::int32_t, kLanes>, 1 << kLanes> lanes{};
  for (unsigned set = 0; set < lanes.size(); ++set) {
    int count = 0;
    for (unsigned rest = set; rest != 0; rest &= rest - 1)
      lanes[set][count++] = std::countr_zero(rest);
  }
  return lanes;
}();

HWY_INLINE WordVector pick_lanes(WordVector vector, const std::array<std::int32_t, kLanes>& lanes) {
  const auto indices = hn::LoadU(hn::RebindToSigned<Words>(), lanes.data());
  return hn::TableLookupLanes(vector, hn::IndicesFromVec(Words(), indices));
}

template <class Mask>
HWY_INLINE unsigned mask_bits(Mask mask) {
  std::uint8_t bits[8];
  hn::StoreMaskBits(Words(), mask, bits);
  return bits[0];
}

// The key's slot in the group, or kGroupSlots. Each lane of the load is as atomic as a relaxed
// load.
HWY_INLINE unsigned slot_in_group(const SlotGroup& group, std::uint32_t key) {
  unsigned matches = 1U << kGroupSlots;
  if constexpr (HWY_IS_TSAN) {  // which does not know that
    for (int i = 0; i < kGroupSlots; ++i)
      matches |= (load_relaxed(group.keys[i]) == key ? 1U : 0U) << i;
    return std::countr_zero(matches);
  }
  for (int first = 0; first < kGroupSlots; first += kLanes) {
    matches |= mask_bits(hn::Load(Words(), &group.keys[first]) == hn::Set(Words(), key)) << first;
  }
  return std::countr_zero(matches);
}

HWY_INLINE std::uint64_t address_of(const SlotGroup* group) {
  return std::bit_cast<std::uint64_t>(group);
}

// The entries that a batch reads, table by table.
struct Reads {
  int count = 0;
  std::array<int, kMostTables> table_ends;
  std::uint32_t keys[kMostReads + kLanes];
  std::uint64_t
      homes[kMostReads + kLanes + kPrefetchAhead];  // numbers, so that vectors can write them
  std::uint32_t bits[kMostReads + kLanes];

  const SlotGroup* home(std::ptrdiff_t i) const {
    return std::bit_cast<const SlotGroup*>(homes[i]);
  }

  template <class Visit>
  HWY_INLINE void for_each(int tables, const Visit& visit) const {
    for (int table = 0, i = 0; table < tables; ++table) {
      for (; i < table_ends[table]; ++i) visit(table, i);
    }
  }
};

// What a layer stores for each read. No branch waits on memory: keys that are not in their home
// group are set aside until the end.
HWY_INLINE void fetch(const SparseTable* layer, Reads& reads, std::uint32_t* bits) {
  const int count = reads.count;
  std::fill_n(reads.homes + count, kPrefetchAhead, reads.homes[0]);
  for (int i = 0; i < kPrefetchAhead; ++i) __builtin_prefetch(reads.home(i));
  std::uint16_t missing[kMostReads];
  std::size_t misses = 0;
#pragma GCC unroll 4
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    __builtin_prefetch(reads.home(i + kPrefetchAhead));
    const SlotGroup& group = *reads.home(i);
    const unsigned slot = slot_in_group(group, reads.keys[i]);
    bits[i] = load_relaxed(group.bits[slot % kGroupSlots]);
    missing[misses] = static_cast<std::uint16_t>(i);
    misses += slot / kGroupSlots;
  }
  std::size_t overflows = 0;
  for (const int i : std::span(missing, misses)) {
    bits[i] = 0;
    missing[overflows] = static_cast<std::uint16_t>(i);
    const bool full = reads.home(i)->is_full();
    __builtin_prefetch(reads.home(i) + (full ? 1 : 0));
    overflows += full ? 1 : 0;
  }
  int table = 0;
  for (const int i : std::span(missing, overflows)) {
    while (i >= reads.table_ends[table]) ++table;
    bits[i] = layer[table].bits_of(reads.keys[i]);
  }
}

// Makes each read's bits those of its weight, but for a blank that all entries share.
HWY_INLINE void fetch_weights(const Tables& tables, Reads& reads) {
  const int table_count = tables.layout.table_count();
  fetch(tables.own.data(), reads, reads.bits);
  if (tables.blanks.size() != 1) {
    reads.for_each(table_count, [&](int table, int i) {
      reads.bits[i] ^= tables.blank_bits(table, reads.keys[i] - 1);
    });
  }
  if (tables.inherited.empty()) return;
  reads.for_each(table_count, [&](int table, int i) {
    reads.keys[i] = (reads.keys[i] - 1) % tables.layout.tables()[table].entries_per_bucket() + 1;
    reads.homes[i] = address_of(tables.inherited[table].home(reads.keys[i]));
  });
  std::uint32_t inherited[kMostReads];
  fetch(tables.inherited.data(), reads, inherited);
  for (int i = 0; i < reads.count; ++i) reads.bits[i] ^= inherited[i];
}

// The address of SparseTable::home for every lane.
HWY_INLINE void store_homes(WordVector keys, std::span<const SlotGroup> groups,
                            std::uint64_t* homes) {
  const WordVector hashes = keys * hn::Set(Words(), SparseTable::kHashFactor);
#if HWY_TARGET == HWY_SCALAR
  *homes = address_of(&groups[(std::uint64_t{hn::GetLane(hashes)} * groups.size()) >> 32]);
#else
  const hn::Repartition<std::uint64_t, Words> wide;
  const hn::Half<Words> half;
  const auto size = hn::Set(Words(), static_cast<std::uint32_t>(groups.size()));
  const auto first = hn::Set(wide, address_of(groups.data()));
  const auto low =
      hn::MulEven(hn::BitCast(Words(), hn::PromoteTo(wide, hn::LowerHalf(half, hashes))), size);
  const auto high =
      hn::MulEven(hn::BitCast(Words(), hn::PromoteTo(wide, hn::UpperHalf(half, hashes))), size);
  hn::StoreU(first + hn::ShiftLeft<6>(hn::ShiftRight<32>(low)), wide, homes);
  hn::StoreU(first + hn::ShiftLeft<6>(hn::ShiftRight<32>(high)), wide, homes + kLanes / 2);
#endif
}

class Batch {
 public:
  Batch(const Layout& layout, std::span<const Position> positions)
      : layout_(layout),
        boards_(static_cast<int>(positions.size())),
        vectors_((boards_ + kLanes - 1) / kLanes) {
    // Boards that are mirrored go after those that are not, so that like ones stay neighbours.
    BoardLanes lanes[kBatch / kLanes];
    const auto put = [&](int lane, int i, bool as_it_is) {
      const Board& board = positions[i].board;
      lanes[lane / kLanes].set(lane % kLanes, layout, as_it_is ? board : mirrored(board),
                               positions[i].moves_until_rise);
      source_[lane] = i;
    };
    for (int i = 0, front = 0, back = boards_; i < boards_; ++i) {
      const bool as_it_is = is_canonical(positions[i].board);
      put(as_it_is ? front++ : --back, i, as_it_is);
    }
    const int last = source_[boards_ - 1];
    const bool last_as_it_is = is_canonical(positions[last].board);
    for (int lane = boards_; lane % kLanes != 0; ++lane) put(lane, last, last_as_it_is);
    for (int v = 0; v < vectors_; ++v) {
      lane_keys(layout, lanes[v], keys_ + (1 + v) * kLanes, vectors_ * kLanes);
    }
  }

  void list_reads(const SparseTable* own, Reads& reads) {
    const Words d;
    const int tables = layout_.table_count();
    const int vectors = vectors_;
    keys_[kLanes - 1] = 0;
    const std::uint32_t* keys = keys_ + kLanes;
    Runs* runs = runs_;
    std::size_t count = 0;
    std::size_t asked = 0;
    for (int table = 0; table < tables; ++table) {
      const std::span<const SlotGroup> groups = own[table].groups();
      unsigned starts = 1;
      for (int v = 0; v < vectors; ++v, keys += kLanes, starts = 0) {
        const WordVector these = hn::LoadU(d, keys);
        starts |= mask_bits(these != hn::LoadU(d, keys - 1));
        *runs++ = {static_cast<std::uint16_t>(count), static_cast<std::uint16_t>(starts)};
        const WordVector distinct = pick_lanes(these, kLanesInSet[starts]);
        hn::StoreU(distinct, d, reads.keys + count);
        store_homes(distinct, groups, reads.homes + count);
        count += std::popcount(starts);
        // Memory works while the list is made, and not only afterwards.
        for (int i = 0; i < kEarlyPrefetches; ++i)
          __builtin_prefetch(reads.home(std::min(asked + i, count - 1)), 0, 2);
        asked = std::min(asked + kEarlyPrefetches, count);
      }
      reads.table_ends[table] = static_cast<int>(count);
    }
    reads.count = static_cast<int>(count);
  }

  void add_up(const Reads& reads, std::uint32_t blank, std::span<float> rises) const {
    const hn::RebindToFloat<Words> d;
    float sums[kBatch];
    for (int v = 0; v < vectors_; ++v) {
      auto sum = hn::Zero(d);
      for (int table = 0; table < layout_.table_count(); ++table) {
        const Runs& runs = runs_[table * vectors_ + v];
        const WordVector bits =
            hn::LoadU(Words(), reads.bits + runs.reads_before - 1 + runs.starts % 2);
        const WordVector weights =
            pick_lanes(bits, kRunOfLane[runs.starts / 2]) ^ hn::Set(Words(), blank);
        sum = sum + hn::BitCast(d, weights);
      }
      hn::StoreU(sum, d, sums + v * kLanes);
    }
    for (int lane = 0; lane < boards_; ++lane) rises[source_[lane]] = sums[lane];
  }

 private:
  // How one vector of keys maps to the list of reads.
  struct Runs {
    std::uint16_t reads_before;
    std::uint16_t starts;  // a bit for each lane whose key differs from the one before
  };

  const Layout& layout_;
  int boards_;
  int vectors_;
  int source_[kBatch];  // each lane's place among the positions
  alignas(
      32) std::uint32_t keys_[kLanes + kMostReads];  // after one spare vector: by table, by lane
  Runs runs_[kMostReads / kLanes];
};

}  // namespace

void evaluate_batches(const Tables& tables, std::span<const Position> positions,
                      std::span<float> rises) {
  Reads reads;
  for (std::size_t first = 0; first < positions.size(); first += kBatch) {
    const std::size_t size = std::min<std::size_t>(kBatch, positions.size() - first);
    Batch batch(tables.layout, positions.subspan(first, size));
    batch.list_reads(tables.own.data(), reads);
    fetch_weights(tables, reads);
    batch.add_up(reads, tables.blanks.size() == 1 ? tables.blanks.front() : 0,
                 rises.subspan(first, size));
  }
}

void find_board_entries(const Tables& tables, const Position& position, BoardEntries& entries) {
  BoardLanes lanes{};
  lanes.set(0, tables.layout, canonical(position.board), position.moves_until_rise);
  std::uint32_t keys[kMostTables * kLanes];
  lane_keys(tables.layout, lanes, keys, kLanes);
  const int count = entries.count = tables.layout.table_count();
  const SparseTable* own = tables.own.data();
  for (int table = 0; table < count; ++table) {
    const std::uint32_t key = entries.keys[table] = keys[table * kLanes];
    const std::uint32_t home = own[table].home_index(key);
    const SlotGroup& group = own[table].groups()[home];
    const unsigned slot = slot_in_group(group, key);
    if (slot != kGroupSlots) [[likely]] {
      entries.slots[table] = own[table].at(home * kGroupSlots + slot);
    } else {
      entries.slots[table] = group.is_full() ? own[table].find(key) : Slot{};
      __builtin_prefetch(own[table].at(home * kGroupSlots).accumulators,
                         1);  // for when it is claimed
    }
  }
  entries.underlying.fill(tables.blanks.front());
  if (tables.is_plain()) return;
  for (int table = 0; table < count; ++table) {
    entries.underlying[table] = tables.underlying_bits(table, entries.keys[table] - 1);
  }
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drop7 {

HWY_EXPORT(evaluate_batches);
HWY_EXPORT(find_board_entries);

void evaluate_tables(const Tables& tables, std::span<const Position> positions,
                     std::span<float> rises) {
  DROP7_DISPATCH(evaluate_batches)(tables, positions, rises);
}

void find_entries(const Tables& tables, const Position& position, BoardEntries& entries) {
  DROP7_DISPATCH(find_board_entries)(tables, position, entries);
}

}  // namespace drop7
#endif
