#include "ntuple/sparse_table.h"

#include <sys/mman.h>

#include <bit>
#include <new>

namespace drop7 {
namespace {

// Bounds the work that a damaged file can cause. A sound table's longest run is far shorter.
constexpr int kMostProbedGroups = 64;
constexpr std::size_t kHugePage = std::size_t{2} << 20;

// Zeroed memory straight from the kernel, which gets it all back when a table is replaced.
class TableMemory {
 public:
  explicit TableMemory(std::size_t bytes)
      : length_(bytes < kHugePage ? bytes : bytes + kHugePage),
        mapping_(
            mmap(nullptr, length_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
        start_(mapping_) {
    if (mapping_ == MAP_FAILED) throw std::bad_alloc();
    if (bytes < kHugePage) return;
    std::size_t room = length_;
    std::align(kHugePage, bytes, start_, room);
    madvise(start_, bytes, MADV_HUGEPAGE);  // only a hint
  }
  TableMemory(TableMemory&&) = delete;
  ~TableMemory() { munmap(mapping_, length_); }

  void* start() const { return start_; }

  alignas(64) std::uint64_t used_slots = 0;

 private:
  std::size_t length_;
  void* mapping_;
  void* start_;
};

// Half as many again, in whole huge pages (accumulators included) once that wastes little.
std::uint32_t next_size(std::uint32_t groups) {
  constexpr std::uint32_t kPage = kHugePage / (2 * sizeof(SlotGroup));
  const std::uint32_t more = groups + groups / 2 + 1;
  if (more > SparseTable::kMostGroups) throw std::bad_alloc();
  return more < kPage / 2 ? more
                          : std::max((more + kPage / 2 - 1) / kPage, groups / kPage + 1) * kPage;
}

}  // namespace

SparseTable::SparseTable(std::uint32_t group_count, bool with_accumulators)
    : group_count_(group_count) {
  static_assert(sizeof(Accumulators) * kGroupSlots == sizeof(SlotGroup));
  auto memory =
      std::make_shared<TableMemory>(sizeof(SlotGroup) * group_count * (with_accumulators ? 2 : 1));
  groups_ = static_cast<SlotGroup*>(memory->start());
  if (with_accumulators) accumulators_ = reinterpret_cast<Accumulators*>(groups_ + group_count);
  used_ = &memory->used_slots;
  owner_ = std::move(memory);
}

SparseTable::SparseTable(std::span<const SlotGroup> groups, const Accumulators* accumulators,
                         std::shared_ptr<const void> owner)
    : groups_(const_cast<SlotGroup*>(groups.data())),
      group_count_(static_cast<std::uint32_t>(groups.size())),
      accumulators_(const_cast<Accumulators*>(accumulators)),
      owner_(std::move(owner)) {}

template <class ForEach>
SparseTable SparseTable::filled(std::uint32_t groups, bool with_accumulators,
                                const ForEach& for_each) {
  for (;; groups = next_size(groups)) {
    SparseTable table(groups, with_accumulators);
    bool fits = true;
    for_each([&](const StoredEntry& entry) {
      const std::uint32_t place = table.probe(entry.index + 1);
      if (place == kNowhere) {
        fits = false;
        return;
      }
      table.key_at(place) = entry.index + 1;
      *table.at(place).bits = entry.bits;
      if (with_accumulators) *table.at(place).accumulators = entry.accumulators;
      *table.used_ += table.weight_in_count(place / kGroupSlots);
    });
    if (fits) return table;
  }
}

SparseTable SparseTable::holding(std::span<const StoredEntry> entries, bool with_accumulators) {
  const auto half_full = static_cast<std::uint32_t>(entries.size() / (kGroupSlots / 2) + 1);
  return filled(half_full, with_accumulators,
                [&](const auto& visit) { std::ranges::for_each(entries, visit); });
}

SparseTable SparseTable::grown() const {
  return filled(next_size(group_count_), accumulators_ != nullptr,
                [&](const auto& visit) { for_each(visit); });
}

SparseTable SparseTable::larger_and_empty() const { return {next_size(group_count_), true}; }

bool SparseTable::copy_groups_into(const SparseTable& larger, std::uint32_t first,
                                   std::uint32_t end) const {
  for (std::uint32_t place = first * kGroupSlots; place < std::min(end, group_count_) * kGroupSlots;
       ++place) {
    const std::uint32_t key = load_relaxed(key_at(place));
    if (key == 0) continue;
    const Slot slot = larger.claim(key);
    if (slot.bits == nullptr) return false;
    store_relaxed(*slot.bits, at(place).stored_bits());
    store_relaxed(*slot.accumulators, load_relaxed(accumulators_[place]));
  }
  return true;
}

std::uint64_t SparseTable::bytes_when_grown() const {
  return 2 * sizeof(SlotGroup) * next_size(group_count_);
}

SparseTable SparseTable::trainable_copy(bool keep_accumulators) const {
  SparseTable copy(group_count_, true);
  std::ranges::copy(groups(), copy.groups_);
  if (keep_accumulators) std::ranges::copy(all_accumulators(), copy.accumulators_);
  for (std::uint32_t group = 0; group < group_count_; ++group) {
    const std::uint64_t weight = weight_in_count(group);
    if (weight != 0) *copy.used_ += weight * groups_[group].slots_taken();
  }
  return copy;
}

// A large table counts a sample of its groups, so that threads seldom write to the count.
std::uint64_t SparseTable::weight_in_count(std::uint32_t group) const {
  constexpr std::uint32_t kSpacing = 32;
  if (group_count_ < 128 * kSpacing) return 1;
  return group % kSpacing == 0 ? kSpacing : 0;
}

std::uint32_t SparseTable::probe(std::uint32_t key) const {
  std::uint32_t group = home_index(key);
  for (int probed = 0; probed < kMostProbedGroups; ++probed) {
    unsigned stops = 0;
    for (int i = 0; i < kGroupSlots; ++i) {
      const std::uint32_t found = load_relaxed(groups_[group].keys[i]);
      stops |= static_cast<unsigned>((found == key) | (found == 0)) << i;
    }
    if (stops != 0) return group * kGroupSlots + std::countr_zero(stops);
    if (++group == group_count_) group = 0;
  }
  return kNowhere;
}

Slot SparseTable::find(std::uint32_t key) const {
  const std::uint32_t place = probe(key);
  return place != kNowhere && load_relaxed(key_at(place)) == key ? at(place) : Slot{};
}

Slot SparseTable::claim(std::uint32_t key) const {
  while (true) {
    const std::uint32_t place = probe(key);
    if (place == kNowhere) return {};
    std::uint32_t found = 0;
    if (std::atomic_ref(key_at(place))
            .compare_exchange_strong(found, key, std::memory_order_relaxed)) {
      const std::uint64_t weight = weight_in_count(place / kGroupSlots);
      if (weight != 0) std::atomic_ref(*used_).fetch_add(weight, std::memory_order_relaxed);
      return at(place);
    }
    if (found == key) return at(place);
  }
}

Slot SparseTable::claim_alone(std::uint32_t key) {
  while (true) {
    const Slot slot = is_crowded() ? Slot{} : claim(key);
    if (slot.bits != nullptr) return slot;
    *this = grown();
  }
}

}  // namespace drop7
