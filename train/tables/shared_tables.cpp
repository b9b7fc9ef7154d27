#include "train/tables/shared_tables.h"

#include <algorithm>
#include <cmath>
#include <thread>

#include "base/runtime/parallel.h"

namespace drop7 {
namespace {

constexpr std::uint32_t kRun = 1 << 13;  // the groups that a thread copies at a time

Tables copy_under(std::mutex& mutex, const Tables& tables) {
  const std::lock_guard lock(mutex);
  return tables;
}

}  // namespace

SharedTables::SharedTables(Tables tables, bool keep_accumulators, int threads)
    : tables_(std::move(tables)) {
  parallel_for(threads, tables_.own.size(), [&](std::uint64_t table) {
    tables_.own[table] = tables_.own[table].trainable_copy(keep_accumulators);
  });
}

void SharedTables::Growth::work() {
  for (std::uint32_t first = 0; (first = taken.fetch_add(kRun)) < from.groups().size();
       copied += kRun) {
    if (!from.copy_groups_into(to, first, first + kRun)) fits = false;
  }
}

// Threads that are playing help as they begin a game, and those that have ended their chunk at
// once.
SparseTable SharedTables::grown_together(const SparseTable& table, int threads) {
  const std::shared_ptr<Growth> growth(new Growth{table});
  const auto offer = [&](std::shared_ptr<Growth> offered) {
    const std::lock_guard lock(handles_);
    if (offered || growth_ == growth) growth_.swap(offered);
    wants_help_ = growth_ != nullptr;
  };
  offer(growth);
  parallel_for(threads, table.groups().size() / kRun + 1, [&](std::uint64_t) { growth->work(); });
  offer(nullptr);
  while (growth->copied < table.groups().size()) std::this_thread::yield();
  return growth->fits ? growth->to : table.grown();
}

void SharedTables::help_to_grow() {
  if (!wants_help_.load(std::memory_order_relaxed)) return;
  std::unique_lock lock(handles_);
  const std::shared_ptr<Growth> growth = growth_;
  lock.unlock();
  if (growth) growth->work();
}

TableUpdater::TableUpdater(SharedTables& shared, CoherenceRule rule, MayAllocate may_allocate,
                           int threads, float error_so_far)
    : shared_(shared),
      rule_(rule),
      may_allocate_(std::move(may_allocate)),
      tables_(copy_under(shared.handles_, shared.tables_)),
      threads_(threads) {
  // Past the limit, a float's sum would grow too coarsely to reach it.
  constexpr float kCommonShare = 1.0F / 300;
  constexpr float kMostCommon = 1e6F;
  // Two threads lose less to each other than holding costs.
  if (threads > 2 && error_so_far > 0)
    held_.emplace(std::min(kCommonShare * error_so_far, kMostCommon), threads);
}

TableUpdater::~TableUpdater() {
  if (held_) held_->write_all();
}

void TableUpdater::begin_game(const Position& opening) {
  shared_.help_to_grow();
  refresh();
  visits_[before_].position = opening;
  locate(visits_[before_]);
}

float TableUpdater::learn(float rises, const Position& after) {
  refresh();
  Visit& before = visits_[before_];
  claim_slots(before);
  before_ ^= 1;
  const auto move_toward = [&](float target, const BoardEntries& next) {
    return held_ ? update<true>(before.entries, target, next)
                 : update<false>(before.entries, target, next);
  };
  if (after.is_finished()) return move_toward(rises, before.entries);
  Visit& next = visits_[before_];
  next.position = after;
  locate(next);
  return move_toward(rises + next.entries.value(), next.entries);
}

void TableUpdater::refresh() {
  if (shared_.version_.load(std::memory_order_relaxed) == version_) return;
  if (held_) held_->write_all();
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
  while (!growing.try_lock()) {
    if (!must) return;
    shared_.help_to_grow();
    std::this_thread::yield();
  }
  SparseTable& published = shared_.tables_.own[table];
  if (published.groups().data() != tables_.own[table].groups().data()) return;
  const std::uint64_t bytes = published.bytes_when_grown();
  const std::uint64_t all_bytes = shared_.bytes_growing_ += bytes;
  if (must || !may_allocate_ || may_allocate_(all_bytes)) {
    SparseTable larger =
        threads_ == 1 ? published.grown() : shared_.grown_together(published, threads_);
    const std::lock_guard lock(shared_.handles_);
    published = std::move(larger);
    shared_.version_.fetch_add(1, std::memory_order_relaxed);
  }
  shared_.bytes_growing_ -= bytes;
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

template <bool kHolds>
float TableUpdater::update(const BoardEntries& entries, float target, const BoardEntries& next) {
  // Three loops, so that the compiler can vectorise the arithmetic between the loads and the
  // stores.
  const int count = entries.count;
  std::array<float, kMostTables> weights;
  std::array<Accumulators, kMostTables> sums;
  std::array<float, kMostTables> betas;
  float value = 0;
  for (int table = 0; table < count; ++table) {
    // A prefetch for writing would take a common entry's line as a write does.
    __builtin_prefetch(next.slots[table].accumulators, kHolds ? 0 : 1);
    const Slot& slot = entries.slots[table];
    if (!kHolds) __builtin_prefetch(slot.bits, 1);
    weights[table] = float_from_bits(load_relaxed(*slot.bits) ^ entries.underlying[table]);
    sums[table] = load_relaxed(*slot.accumulators);
    value += weights[table];
  }
  const float delta = std::clamp(target - value, -rule_.delta_clamp, rule_.delta_clamp);
  const float step = rule_.alpha * delta / static_cast<float>(count);
  for (int table = 0; table < count; ++table) {
    // With the arguments in this order, the 0 / 0 of an untouched entry gives 1.
    const float beta = std::min(1.0F, std::abs(sums[table].error) / sums[table].absolute);
    if (kHolds) betas[table] = beta;
    weights[table] += beta * step;
    sums[table].error += delta;
    sums[table].absolute += std::abs(delta);
  }
  for (int table = 0; table < count; ++table) {
    const Slot slot = entries.slots[table];
    if (kHolds && held_->takes(sums[table].absolute, betas[table])) {
      held_->add(slot, entries.underlying[table], betas[table], step, delta);
      continue;
    }
    store_relaxed(*slot.bits, float_bits(weights[table]) ^ entries.underlying[table]);
    store_relaxed(*slot.accumulators, sums[table]);
  }
  return std::abs(target - value);
}

}  // namespace drop7
