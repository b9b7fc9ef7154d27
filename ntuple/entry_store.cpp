#include "ntuple/entry_store.h"

#include <sys/mman.h>

#include <bit>
#include <new>

namespace drop7 {
namespace {

// Bounds the work that a damaged file can cause. A sound table's longest run is far shorter.
constexpr int kMostProbedGroups = 64;
constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr std::uint64_t kDenseSlotBytes = sizeof(std::uint32_t) + sizeof(Accumulators);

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
  if (more > EntryStore::kMostGroups) throw std::bad_alloc();
  return more < kPage / 2 ? more
                          : std::max((more + kPage / 2 - 1) / kPage, groups / kPage + 1) * kPage;
}

}  // namespace

EntryStore::EntryStore(std::uint32_t group_count, bool with_accumulators)
    : group_count_(group_count) {
  static_assert(sizeof(Accumulators) * kGroupSlots == sizeof(SlotGroup));
  auto memory =
      std::make_shared<TableMemory>(sizeof(SlotGroup) * group_count * (with_accumulators ? 2 : 1));
  groups_ = static_cast<SlotGroup*>(memory->start());
  if (with_accumulators) accumulators_ = reinterpret_cast<Accumulators*>(groups_ + group_count);
  used_ = &memory->used_slots;
  owner_ = std::move(memory);
}

EntryStore::EntryStore(std::span<const SlotGroup> groups, const Accumulators* accumulators,
                       std::shared_ptr<const void> owner)
    : groups_(const_cast<SlotGroup*>(groups.data())),
      group_count_(static_cast<std::uint32_t>(groups.size())),
      accumulators_(const_cast<Accumulators*>(accumulators)),
      owner_(std::move(owner)) {}

EntryStore::EntryStore(std::span<const std::uint32_t> dense, const Accumulators* accumulators,
                       std::shared_ptr<const void> owner)
    : dense_(const_cast<std::uint32_t*>(dense.data()), dense.size()),
      accumulators_(const_cast<Accumulators*>(accumulators)),
      owner_(std::move(owner)) {}

EntryStore EntryStore::empty_dense(std::size_t slots) {
  auto memory = std::make_shared<TableMemory>(slots * kDenseSlotBytes);
  EntryStore table;
  table.dense_ = {static_cast<std::uint32_t*>(memory->start()), slots};
  table.accumulators_ = reinterpret_cast<Accumulators*>(table.dense_.data() + slots);
  table.used_ = &memory->used_slots;
  table.owner_ = std::move(memory);
  return table;
}

// Than a hash table of so many groups. Speed is worth much memory until the table is large.
bool EntryStore::is_better_dense(std::uint32_t groups) const {
  constexpr std::uint32_t kLargeTable = 10'000'000;
  const std::uint64_t hashed_bytes = 2 * sizeof(SlotGroup) * std::max(groups, 512U);
  return entries_ != 0 &&
         entries_ * kDenseSlotBytes <= hashed_bytes * (entries_ <= kLargeTable ? 16 : 2);
}

EntryStore EntryStore::dense_copy() const {
  EntryStore copy = empty_dense(dense_slots(entries_));
  for_each([&](const StoredEntry& entry) {
    if (entry.index >= entries_) return;  // only in a damaged file, and never read
    copy.dense_[entry.index + 1] = entry.bits;
    copy.accumulators_[entry.index + 1] = entry.accumulators;
  });
  return copy;
}

template <class ForEach>
EntryStore EntryStore::filled(std::uint32_t groups, bool with_accumulators,
                              const ForEach& for_each) {
  for (;; groups = next_size(groups)) {
    EntryStore table(groups, with_accumulators);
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

EntryStore EntryStore::holding(std::span<const StoredEntry> entries, bool with_accumulators) {
  const auto half_full = static_cast<std::uint32_t>(entries.size() / (kGroupSlots / 2) + 1);
  return filled(half_full, with_accumulators,
                [&](const auto& visit) { std::ranges::for_each(entries, visit); });
}

EntryStore EntryStore::grown() const {
  const std::uint32_t groups = next_size(group_count_);
  if (is_better_dense(groups)) return dense_copy();
  EntryStore larger =
      filled(groups, accumulators_ != nullptr, [&](const auto& visit) { for_each(visit); });
  larger.entries_ = entries_;
  return larger;
}

EntryStore EntryStore::larger_and_empty() const {
  const std::uint32_t groups = next_size(group_count_);
  if (is_better_dense(groups)) return empty_dense(dense_slots(entries_));
  EntryStore larger(groups, true);
  larger.entries_ = entries_;
  return larger;
}

bool EntryStore::copy_groups_into(const EntryStore& larger, std::uint32_t first,
                                  std::uint32_t end) const {
  for (std::uint32_t place = first * kGroupSlots; place < std::min(end, group_count_) * kGroupSlots;
       ++place) {
    const std::uint32_t key = load_relaxed(key_at(place));
    if (key == 0 || (larger.is_dense() && key > entries_)) continue;
    const Slot slot = larger.claim(key);
    if (slot.bits == nullptr) return false;
    store_relaxed(*slot.bits, at(place).stored_bits());
    store_relaxed(*slot.accumulators, load_relaxed(accumulators_[place]));
  }
  return true;
}

std::uint64_t EntryStore::bytes_when_grown() const {
  const std::uint32_t groups = next_size(group_count_);
  return is_better_dense(groups) ? entries_ * kDenseSlotBytes : 2 * sizeof(SlotGroup) * groups;
}

std::uint64_t EntryStore::stored_count() const {
  std::uint64_t count = dense_.size() - std::ranges::count(dense_, 0U);
  for (const SlotGroup& group : groups()) count += group.slots_taken();
  return count;
}

EntryStore EntryStore::trainable_copy(bool keep_accumulators, std::uint32_t entries) const {
  EntryStore copy = is_dense() ? empty_dense(dense_.size()) : EntryStore(group_count_, true);
  copy.entries_ = entries;
  std::ranges::copy(dense_, copy.dense_.begin());
  std::ranges::copy(groups(), copy.groups_);
  if (keep_accumulators) std::ranges::copy(all_accumulators(), copy.accumulators_);
  for (std::uint32_t group = 0; group < group_count_; ++group) {
    const std::uint64_t weight = weight_in_count(group);
    if (weight != 0) *copy.used_ += weight * groups_[group].slots_taken();
  }
  return !is_dense() && copy.is_better_dense(group_count_) ? copy.dense_copy() : copy;
}

// A large table counts a sample of its groups, so that threads seldom write to the count.
std::uint64_t EntryStore::weight_in_count(std::uint32_t group) const {
  constexpr std::uint32_t kSpacing = 32;
  if (group_count_ < 128 * kSpacing) return 1;
  return group % kSpacing == 0 ? kSpacing : 0;
}

std::uint32_t EntryStore::probe(std::uint32_t key) const {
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

Slot EntryStore::find(std::uint32_t key) const {
  if (is_dense()) return dense_slot(key);
  const std::uint32_t place = probe(key);
  return place != kNowhere && load_relaxed(key_at(place)) == key ? at(place) : Slot{};
}

Slot EntryStore::claim_hashed(std::uint32_t key) const {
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

Slot EntryStore::claim_alone(std::uint32_t key) {
  while (true) {
    const Slot slot = is_crowded() ? Slot{} : claim(key);
    if (slot.bits != nullptr) return slot;
    *this = grown();
  }
}

}  // namespace drop7
