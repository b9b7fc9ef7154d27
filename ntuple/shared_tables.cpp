#include "ntuple/shared_tables.h"

#include <algorithm>
#include <cmath>

namespace drop7 {
namespace {

Tables copy_under(std::mutex& mutex, const Tables& tables) {
  const std::lock_guard lock(mutex);
  return tables;
}

}  // namespace

TableUpdater::TableUpdater(SharedTables& shared, CoherenceRule rule)
    : shared_(shared), rule_(rule), tables_(copy_under(shared.handles_, shared.tables_)) {}

void TableUpdater::begin_game(const Position& opening) {
  refresh();
  visits_[before_].position = opening;
  locate(visits_[before_]);
}

float TableUpdater::learn(float rises, const Position& after) {
  refresh();
  Visit& before = visits_[before_];
  claim_slots(before);
  before_ ^= 1;
  if (after.is_finished()) return update(before.entries, rises, before.entries);
  Visit& next = visits_[before_];
  next.position = after;
  locate(next);
  return update(before.entries, rises + next.entries.value(), next.entries);
}

void TableUpdater::refresh() {
  if (shared_.version_.load(std::memory_order_relaxed) == version_) return;
  std::vector<SparseTable> old;  // freed outside the lock
  old.swap(tables_.own);
  {
    const std::lock_guard lock(shared_.handles_);
    tables_.own = shared_.tables_.own;
    version_ = shared_.version_.load(std::memory_order_relaxed);
  }
  locate(visits_[before_]);
}

// Unless it `must`, leaves the work to a thread that is already at it.
void TableUpdater::grow(int table, bool must) {
  std::unique_lock growing(shared_.growing_[table], std::defer_lock);
  if (must) {
    growing.lock();
  } else if (!growing.try_lock()) {
    return;
  }
  SparseTable& published = shared_.tables_.own[table];
  if (published.groups().data() != tables_.own[table].groups().data()) return;
  SparseTable larger = published.grown();
  const std::lock_guard lock(shared_.handles_);
  published = std::move(larger);
  shared_.version_.fetch_add(1, std::memory_order_relaxed);
}

void TableUpdater::claim_slots(Visit& visit) {
  for (int table = 0; table < visit.entries.count; ++table) {
    Slot& slot = visit.entries.slots[table];
    if (slot.bits != nullptr) continue;
    slot = tables_.own[table].claim(visit.entries.keys[table]);
    const bool full = slot.bits == nullptr;
    if (!full && !tables_.own[table].is_crowded()) continue;
    grow(table, full);
    const std::uint64_t version = version_;
    refresh();
    if (version_ != version) table = -1;  // the slots have moved, so start again
  }
}

float TableUpdater::update(const BoardEntries& entries, float target,
                           const BoardEntries& next) const {
  const int count = entries.count;
  const float error = target - entries.value();
  const float delta = std::clamp(error, -rule_.delta_clamp, rule_.delta_clamp);
  const float step = rule_.alpha * delta / static_cast<float>(count);
  for (int table = 0; table < count; ++table) {
    __builtin_prefetch(next.slots[table].accumulators, 1);
    const auto [bits, sums] = entries.slots[table];
    const std::uint32_t underlying = entries.underlying[table];
    const float sum = load_relaxed(sums->error);
    const float absolute = load_relaxed(sums->absolute);
    // |E| never exceeds A on one thread, but a race can leave them from different updates. The
    // order of the arguments also turns the 0 / 0 of an untouched entry into 1.
    const float beta = std::min(1.0F, std::abs(sum) / absolute);
    const float weight = float_from_bits(load_relaxed(*bits) ^ underlying);
    store_relaxed(*bits, float_bits(weight + beta * step) ^ underlying);
    store_relaxed(sums->error, sum + delta);
    store_relaxed(sums->absolute, absolute + std::abs(delta));
  }
  return std::abs(error);
}

}  // namespace drop7
