#pragma once

// The stored entries of one table. They begin in a hash table whose groups of slots are a cache
// line each, so a look-up costs one miss and an entry that was never updated costs nothing. A table
// that fills up may turn *dense*: a plain array with a slot for every key, which is faster to read.
// Zeroed memory is an empty table, and the same bytes serve in memory and in a mapped file.

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <span>

namespace drop7 {

constexpr int kGroupSlots = 8;

// Training threads share slots without locks, and may lose each other's updates.
template <class Word>
Word load_relaxed(const Word& word) {
  return std::atomic_ref(const_cast<Word&>(word)).load(std::memory_order_relaxed);
}
template <class Word>
void store_relaxed(Word& word, Word value) {
  std::atomic_ref(word).store(value, std::memory_order_relaxed);
}

// Slots fill from the first and are never emptied.
struct alignas(64) SlotGroup {
  // If not, a key that is missing here is in no later group either.
  bool is_full() const { return load_relaxed(keys.back()) != 0; }
  std::uint64_t slots_taken() const {
    return kGroupSlots - std::count(keys.begin(), keys.end(), 0U);
  }

  std::array<std::uint32_t, kGroupSlots> bits;  // the weight's bits XOR those it had untouched
  std::array<std::uint32_t, kGroupSlots> keys;  // the entry's index plus 1; 0 in an empty slot
};
static_assert(sizeof(SlotGroup) == 64);

// Temporal coherence's E and A. They are read and written as one word, so |E| never exceeds A.
struct alignas(8) Accumulators {
  float error;
  float absolute;
};

struct StoredEntry {
  std::uint32_t index = 0;
  std::uint32_t bits = 0;
  Accumulators accumulators{};
};

// Where an entry is stored; null if it is not.
struct Slot {
  std::uint32_t stored_bits() const { return bits == nullptr ? 0 : load_relaxed(*bits); }

  std::uint32_t* bits = nullptr;
  Accumulators* accumulators = nullptr;
};

// A handle: copies share the slots. The size is fixed, so a table grows by being replaced.
class EntryStore {
 public:
  static constexpr std::uint32_t kHashFactor = 0x9e3779b1;
  static constexpr std::uint32_t kMostGroups = 1U << 28;

  // Throw std::bad_alloc if the memory is not to be had.
  static EntryStore holding(std::span<const StoredEntry> entries, bool with_accumulators);
  EntryStore grown() const;
  // The same in pieces, for several threads: an empty table of the next size, and then the entries
  // of some of these groups added to it. False if one did not fit.
  EntryStore larger_and_empty() const;
  bool copy_groups_into(const EntryStore& larger, std::uint32_t first, std::uint32_t end) const;
  std::uint64_t bytes_when_grown() const;  // with accumulators
  // Always has accumulators: this table's, or zeros. If it is told how many `entries` the table
  // has, it may turn dense.
  EntryStore trainable_copy(bool keep_accumulators, std::uint32_t entries = 0) const;

  // Read-only, over memory that `owner` keeps. Whatever the bytes, look-ups end and stay inside.
  EntryStore(std::span<const SlotGroup> groups, const Accumulators* accumulators,
             std::shared_ptr<const void> owner);

  EntryStore(std::span<const std::uint32_t> dense, const Accumulators* accumulators,
             std::shared_ptr<const void> owner);

  // In a dense table with so many entries. No key is 0, and the slots fill whole cache lines.
  static constexpr std::uint32_t dense_slots(std::uint32_t entries) { return (entries | 15) + 1; }
  bool is_dense() const { return !dense_.empty(); }
  std::span<const std::uint32_t> dense_bits() const { return dense_; }  // by key
  Slot dense_slot(std::uint32_t key) const {
    return {&dense_[key], accumulators_ == nullptr ? nullptr : accumulators_ + key};
  }

  // Where the search for a key begins. Keys lie in nearly the same order whatever the size, so
  // growing reads and writes memory in sequence.
  const SlotGroup* home(std::uint32_t key) const { return groups_ + home_index(key); }
  std::uint32_t home_index(std::uint32_t key) const {
    const std::uint32_t hash = key * kHashFactor;
    return static_cast<std::uint32_t>((std::uint64_t{hash} * group_count_) >> 32);
  }

  // `place` counts slots from the first group's first.
  Slot at(std::uint32_t place) const {
    return {&groups_[place / kGroupSlots].bits[place % kGroupSlots],
            accumulators_ == nullptr ? nullptr : accumulators_ + place};
  }
  Slot find(std::uint32_t key) const;
  std::uint32_t bits_of(std::uint32_t key) const { return find(key).stored_bits(); }
  // Takes a slot if the key has none. Lock-free. Fails only if the table must grow first.
  Slot claim(std::uint32_t key) const { return is_dense() ? dense_slot(key) : claim_hashed(key); }
  // The same for a table that no other thread holds, which grows as need be.
  Slot claim_alone(std::uint32_t key);
  bool is_crowded() const { return load_relaxed(*used_) > capacity(group_count_); }

  std::span<const SlotGroup> groups() const { return {groups_, group_count_}; }  // none if dense
  std::uint64_t stored_count() const;
  // One a slot, or none.
  std::span<const Accumulators> all_accumulators() const {
    return {accumulators_,
            accumulators_ ? std::size_t{group_count_} * kGroupSlots + dense_.size() : 0};
  }

  template <class Visit>
  void for_each(Visit&& visit) const {
    for (std::uint32_t key = 1; key < dense_.size(); ++key) {
      StoredEntry entry{key - 1, load_relaxed(dense_[key])};
      if (accumulators_ != nullptr) entry.accumulators = load_relaxed(accumulators_[key]);
      if (entry.bits != 0 || entry.accumulators.absolute != 0) visit(entry);
    }
    for (std::uint32_t place = 0; place < group_count_ * kGroupSlots; ++place) {
      const std::uint32_t key = load_relaxed(key_at(place));
      if (key == 0) continue;
      StoredEntry entry{key - 1, at(place).stored_bits()};
      if (accumulators_ != nullptr) entry.accumulators = load_relaxed(accumulators_[place]);
      visit(entry);
    }
  }

 private:
  static constexpr std::uint32_t kNowhere = ~std::uint32_t{0};

  EntryStore() = default;
  EntryStore(std::uint32_t group_count, bool with_accumulators);
  static EntryStore empty_dense(std::size_t slots);  // with accumulators

  bool is_better_dense(std::uint32_t groups) const;
  EntryStore dense_copy() const;
  Slot claim_hashed(std::uint32_t key) const;

  // Past five slots in eight, too many look-ups would go on to a second cache line.
  static constexpr std::uint64_t capacity(std::uint32_t groups) {
    return std::uint64_t{5} * groups;
  }

  template <class ForEach>
  static EntryStore filled(std::uint32_t groups, bool with_accumulators, const ForEach& for_each);
  std::uint64_t weight_in_count(std::uint32_t group) const;
  // The key's place, else the first empty one on its way, else kNowhere.
  std::uint32_t probe(std::uint32_t key) const;
  std::uint32_t& key_at(std::uint32_t place) const {
    return groups_[place / kGroupSlots].keys[place % kGroupSlots];
  }

  SlotGroup* groups_ = nullptr;
  std::uint32_t group_count_ = 0;
  std::span<std::uint32_t> dense_;
  std::uint32_t entries_ = 0;  // of the whole table; 0 if it may not turn dense
  Accumulators* accumulators_ = nullptr;
  std::uint64_t* used_ = nullptr;  // about the slots taken; null if read-only
  std::shared_ptr<const void> owner_;
};

}  // namespace drop7
