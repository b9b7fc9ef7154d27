// Tables wait on memory. So a batch goes in three passes: list the entries that it reads, leaving
// out those that the board before has just read; fetch them, many at a time; and add them up in the
// layout's order, a board to a vector lane.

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

constexpr int kBatchReads = 128 * kMostBoards;  // a layout with more reads has smaller batches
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

// The hashed entries that a batch reads, table by table.
struct Reads {
  int count = 0;
  std::array<int, kMostReads> table_ends;
  std::uint32_t keys[kBatchReads + kLanes];
  std::uint64_t
      homes[kBatchReads + kLanes + kPrefetchAhead];  // numbers, so that vectors can write them
  std::uint32_t bits[kBatchReads + kLanes];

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
HWY_INLINE void fetch(const EntryStore* layer, Reads& reads, std::uint32_t* bits) {
  const int count = reads.count;
  std::fill_n(reads.homes + count, kPrefetchAhead, reads.homes[0]);
  for (int i = 0; i < kPrefetchAhead; ++i) __builtin_prefetch(reads.home(i));
  std::uint16_t missing[kBatchReads];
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

// Makes each read's bits those of its weight, but for a blank that its whole table shares.
HWY_INLINE void fetch_weights(const Tables& tables, Reads& reads) {
  if (reads.count == 0) return;
  const int table_count = tables.layout.table_count();
  fetch(tables.own.data(), reads, reads.bits);
  if (!tables.has_table_blanks()) {
    reads.for_each(table_count, [&](int table, int i) {
      reads.bits[i] ^= tables.blank_bits(table, reads.keys[i] - 1);
    });
  }
  if (tables.inherited.empty()) return;
  reads.for_each(table_count, [&](int table, int i) {
    reads.keys[i] = (reads.keys[i] - 1) % tables.layout.tables()[table].entries_per_bucket() + 1;
    reads.homes[i] = address_of(tables.inherited[table].home(reads.keys[i]));
  });
  std::uint32_t inherited[kBatchReads];
  fetch(tables.inherited.data(), reads, inherited);
  for (int i = 0; i < reads.count; ++i) reads.bits[i] ^= inherited[i];
}

// The address of EntryStore::home for every lane.
HWY_INLINE void store_homes(WordVector keys, std::span<const SlotGroup> groups,
                            std::uint64_t* homes) {
  const WordVector hashes = keys * hn::Set(Words(), EntryStore::kHashFactor);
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
  Batch(const Tables& tables, std::span<const Position> positions)
      : tables_(tables),
        boards_(static_cast<int>(positions.size())),
        vectors_(stride_for(boards_) / kLanes) {
    // Boards that are mirrored go after those that are not, so that like ones stay neighbours.
    alignas(Position) std::byte room[sizeof(Position) * kMostBoards];  // left unset, for speed
    auto* const boards = reinterpret_cast<Position*>(room);
    for (int i = 0, front = 0, back = boards_; i < boards_; ++i) {
      const bool as_it_is = is_canonical(positions[i].board);
      const int lane = as_it_is ? front++ : --back;
      boards[lane] = as_it_is ? positions[i] : mirrored(positions[i]);
      source_[lane] = i;
    }
    write_keys(tables.layout, {boards, positions.size()}, keys_ + kLanes);
  }

  // Of dense tables it fetches the entries too.
  void list_reads(Reads& reads) {
    const Words d;
    const int vectors = vectors_;
    keys_[kLanes - 1] = 0;
    const std::uint32_t* keys = keys_ + kLanes;
    Runs* runs = runs_;
    // Lists the distinct keys of the next vector, and returns them.
    const auto take_vector = [&](bool is_first, std::uint32_t* list, std::size_t& count) HWY_ATTR {
      const WordVector these = hn::LoadU(d, keys);
      const unsigned starts = (is_first ? 1 : 0) | mask_bits(these != hn::LoadU(d, keys - 1));
      *runs++ = {static_cast<std::uint16_t>(count), static_cast<std::uint16_t>(starts)};
      const WordVector distinct = pick_lanes(these, kLanesInSet[starts]);
      hn::StoreU(distinct, d, list + count);
      count += std::popcount(starts);
      keys += kLanes;
      return distinct;
    };
    std::size_t count = 0;
    std::size_t asked = 0;
    std::size_t dense_count = 0;
    std::array<std::uint16_t, kMostReads> dense_ends;
    for (const TableRead& read : tables_.layout.reads()) {
      const std::span<const SlotGroup> groups = tables_.own[read.table].groups();
      for (int v = 0; v < vectors && groups.empty(); ++v)
        take_vector(v == 0, dense_bits_, dense_count);
      for (int v = 0; v < vectors && !groups.empty(); ++v) {
        std::uint64_t* const homes = reads.homes + count;
        store_homes(take_vector(v == 0, reads.keys, count), groups, homes);
        // Memory works while the list is made, and not only afterwards.
        for (int i = 0; i < kEarlyPrefetches; ++i)
          __builtin_prefetch(reads.home(std::min(asked + i, count - 1)), 0, 2);
        asked = std::min(asked + kEarlyPrefetches, count);
      }
      reads.table_ends[read.table] = static_cast<int>(count);
      dense_ends[read.table] = static_cast<std::uint16_t>(dense_count);
    }
    reads.count = static_cast<int>(count);

    // Plain loads, since a gather instruction takes twice as long on some processors.
    for (std::size_t table = 0, i = 0; i < dense_count; ++table) {
      const std::uint32_t* const bits = tables_.own[table].dense_bits().data();
#pragma GCC unroll 4
      for (const std::size_t end = dense_ends[table]; i < end; ++i)
        dense_bits_[i] = load_relaxed(bits[dense_bits_[i]]);
    }
  }

  template <bool kPricesUntouched>
  void add_up(const Reads& reads, std::span<float> rises) const {
    const hn::RebindToFloat<Words> d;
    const int lanes = vectors_ * kLanes;
    const UntouchedPrice price = tables_.untouched.value_or(UntouchedPrice{});
    const WordVector start = hn::Set(Words(), float_bits(tables_.starting_value));
    alignas(64) float sums[kMostBoards] = {};
    alignas(64) float prices[kMostBoards];  // of each board's next untouched entry
    if (kPricesUntouched) std::fill_n(prices, lanes, price.first);
    const auto add = [&](int lane, WordVector bits) HWY_ATTR {
      auto weights = hn::BitCast(d, bits);
      if constexpr (kPricesUntouched) {
        const auto is_untouched = hn::RebindMask(d, bits == start);
        const auto next = hn::Load(d, prices + lane);
        weights = hn::IfThenElse(is_untouched, next, weights);
        hn::Store(hn::IfThenElse(is_untouched, next + hn::Set(d, price.step), next), d,
                  prices + lane);
      }
      hn::Store(hn::Load(d, sums + lane) + weights, d, sums + lane);
    };

    const bool has_table_blanks = tables_.has_table_blanks();
    const Runs* runs = runs_;
    for (const TableRead& read : tables_.layout.reads()) {
      const WordVector blank =
          hn::Set(Words(), has_table_blanks ? tables_.table_blank(read.table) : 0);
      const std::uint32_t* const list =
          tables_.own[read.table].is_dense() ? dense_bits_ : reads.bits;
      for (int lane = 0; lane < lanes; lane += kLanes, ++runs) {
        const WordVector bits =
            hn::LoadU(Words(), list + runs->reads_before - 1 + runs->starts % 2);
        add(lane, pick_lanes(bits, kRunOfLane[runs->starts / 2]) ^ blank);
      }
    }
    if (const Layout& layout = tables_.layout; layout.has_sigmoid()) {
      for (int lane = 0; lane < lanes; ++lane) sums[lane] = layout.value_of_sum(sums[lane]);
    }
    for (int lane = 0; lane < boards_; ++lane) rises[source_[lane]] = sums[lane];
  }

 private:
  // How one vector of keys maps to the list of reads.
  struct Runs {
    std::uint16_t reads_before;
    std::uint16_t starts;  // a bit for each lane whose key differs from the one before
  };

  const Tables& tables_;
  int boards_;
  int vectors_;
  int source_[kMostBoards];  // each lane's place among the positions
  // After one spare vector: by read, and then by lane.
  alignas(32) std::uint32_t keys_[kLanes + kBatchReads];
  Runs runs_[kBatchReads / kLanes];
  std::uint32_t dense_bits_[kBatchReads + kLanes];  // their keys, until they are fetched
};

}  // namespace

void evaluate_batches(const Tables& tables, std::span<const Position> positions,
                      std::span<float> rises) {
  const std::size_t most = std::min<unsigned>(
      kMostBoards, std::bit_floor(0U + kBatchReads / tables.layout.read_count()));
  Reads reads;
  for (std::size_t first = 0; first < positions.size(); first += most) {
    const std::size_t size = std::min(most, positions.size() - first);
    Batch batch(tables, positions.subspan(first, size));
    batch.list_reads(reads);
    fetch_weights(tables, reads);
    tables.untouched ? batch.add_up<true>(reads, rises.subspan(first, size))
                     : batch.add_up<false>(reads, rises.subspan(first, size));
  }
}

void find_board_keys(const Layout& layout, std::span<const Position> positions, BoardKeys& found) {
  std::array<Position, BoardKeys::kMostBoards> boards;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    boards[i] = is_canonical(positions[i].board) ? positions[i] : mirrored(positions[i]);
  }
  found.stride = stride_for(positions.size());
  write_keys(layout, std::span(boards).first(positions.size()), found.keys.data());
}

void find_board_entries(const Tables& tables, const Position& position, BoardEntries& entries) {
  BoardKeys found;
  find_board_keys(tables.layout, {&position, 1}, found);
  const int count = entries.count = tables.layout.read_count();
  const TableRead* reads = tables.layout.reads().data();
  for (int read = 0; read < count; ++read) {
    const EntryStore& own = tables.own[reads[read].table];
    const std::uint32_t key = entries.keys[read] = found.keys[read * kLanes];
    if (own.is_dense()) {
      entries.slots[read] = own.dense_slot(key);
      continue;
    }
    const std::uint32_t home = own.home_index(key);
    const SlotGroup& group = own.groups()[home];
    const unsigned slot = slot_in_group(group, key);
    if (slot != kGroupSlots) [[likely]] {
      entries.slots[read] = own.at(home * kGroupSlots + slot);
    } else {
      entries.slots[read] = group.is_full() ? own.find(key) : Slot{};
      __builtin_prefetch(own.at(home * kGroupSlots).accumulators, 1);  // for when it is claimed
    }
  }
  std::fill_n(entries.underlying.begin(), count, tables.blanks.front());
  if (tables.is_plain()) return;
  for (int read = 0; read < count; ++read)
    entries.underlying[read] = tables.underlying_bits(reads[read].table, entries.keys[read] - 1);
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drop7 {

HWY_EXPORT(evaluate_batches);
HWY_EXPORT(find_board_keys);
HWY_EXPORT(find_board_entries);

void evaluate_tables(const Tables& tables, std::span<const Position> positions,
                     std::span<float> rises) {
  DROP7_DISPATCH(evaluate_batches)(tables, positions, rises);
}

void find_keys(const Layout& layout, std::span<const Position> positions, BoardKeys& found) {
  DROP7_DISPATCH(find_board_keys)(layout, positions, found);
}

void find_entries(const Tables& tables, const Position& position, BoardEntries& entries) {
  DROP7_DISPATCH(find_board_entries)(tables, position, entries);
}

}  // namespace drop7
#endif
