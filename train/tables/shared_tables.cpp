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
  // Published layouts stay hashed, so that their files are those of every release.
  const bool may_be_dense = tables_.allows_dense() && !tables_.layout.is_published();
  parallel_for(threads, tables_.own.size(), [&](std::uint64_t table) {
    tables_.own[table] = tables_.own[table].trainable_copy(
        keep_accumulators, may_be_dense ? tables_.layout.tables()[table].entries : 0);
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
EntryStore SharedTables::grown_together(const EntryStore& table, int threads) {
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

TableUpdater::TableUpdater(SharedTables& shared, UpdateRule rule, MayAllocate may_allocate,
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
  float target = rises;
  Visit& next = after.is_finished() ? before : visits_[before_];
  if (!after.is_finished()) {
    next.position = after;
    locate(next);
    target += tables_.layout.value_of_sum(next.entries.sum());
  }
  return std::abs(target - move_toward(before.entries, target, next.entries));
}

float TableUpdater::learn_toward(const Position& position, float target) {
  refresh();
  aside_.position = position;
  locate(aside_);
  claim_slots(aside_);
  return move_toward(aside_.entries, target, aside_.entries);
}

void TableUpdater::refresh() {
  if (shared_.version_.load(std::memory_order_relaxed) == version_) return;
  if (held_) held_->write_all();
  std::vector<EntryStore> old;  // freed outside the lock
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
  EntryStore& published = shared_.tables_.own[table];
  if (published.groups().data() != tables_.own[table].groups().data()) return;
  const std::uint64_t bytes = published.bytes_when_grown();
  const std::uint64_t all_bytes = shared_.bytes_growing_ += bytes;
  if (must || !may_allocate_ || may_allocate_(all_bytes)) {
    EntryStore larger =
        threads_ == 1 ? published.grown() : shared_.grown_together(published, threads_);
    const std::lock_guard lock(shared_.handles_);
    published = std::move(larger);
    shared_.version_.fetch_add(1, std::memory_order_relaxed);
  }
  shared_.bytes_growing_ -= bytes;
}

inline Slot TableUpdater::claim(int table, std::uint32_t key) {
  const EntryStore& store = tables_.own[table];
  if (store.is_dense()) return store.dense_slot(key);
  const Slot slot = store.claim(key);
  const bool full = slot.bits == nullptr;
  if (!full && !store.is_crowded()) return slot;
  grow(table, full);
  const std::uint64_t version = version_;
  refresh();
  return version_ == version ? slot : Slot{};
}

void TableUpdater::claim_slots(Visit& visit) {
  BoardEntries& entries = visit.entries;
  for (int read = 0; read < entries.count; ++read) {
    if (entries.slots[read].bits != nullptr) continue;
    entries.slots[read] = claim(tables_.layout.reads()[read].table, entries.keys[read]);
    if (entries.slots[read].bits != nullptr) continue;
    locate(visit);
    read = -1;
  }
}

template <bool kHolds>
float TableUpdater::update(const BoardEntries& entries, float target, const BoardEntries& next) {
  // Three loops, so that the compiler can vectorise the arithmetic between the loads and the
  // stores.
  const int count = entries.count;
  std::array<float, kMostReads> weights;
  std::array<Accumulators, kMostReads> sums;
  std::array<float, kMostReads> betas;
  float sum = 0;
  for (int read = 0; read < count; ++read) {
    // A prefetch for writing would take a common entry's line as a write does.
    __builtin_prefetch(next.slots[read].accumulators, kHolds ? 0 : 1);
    const Slot& slot = entries.slots[read];
    if (!kHolds) __builtin_prefetch(slot.bits, 1);
    weights[read] = float_from_bits(load_relaxed(*slot.bits) ^ entries.underlying[read]);
    sums[read] = load_relaxed(*slot.accumulators);
    sum += weights[read];
  }
  const float value = tables_.layout.value_of_sum(sum);
  const float delta = std::clamp(target - value, -rule_.delta_clamp, rule_.delta_clamp);
  const float step = alpha_ * delta / static_cast<float>(count);
  for (int read = 0; read < count; ++read) {
    // With the arguments in this order, the 0 / 0 of an untouched entry gives 1.
    const float beta = std::min(1.0F, std::abs(sums[read].error) / sums[read].absolute);
    if (kHolds) betas[read] = beta;
    weights[read] += beta * step;
    sums[read].error += delta;
    sums[read].absolute += std::abs(delta);
  }
  for (int read = 0; read < count; ++read) {
    const Slot slot = entries.slots[read];
    if (kHolds && held_->takes(sums[read].absolute, betas[read])) {
      held_->add(slot, entries.underlying[read], betas[read], step, delta);
      continue;
    }
    store_relaxed(*slot.bits, float_bits(weights[read]) ^ entries.underlying[read]);
    store_relaxed(*slot.accumulators, sums[read]);
  }
  return value;
}

float TableUpdater::move_toward(const BoardEntries& entries, float target,
                                const BoardEntries& next) {
  return held_ ? update<true>(entries, target, next) : update<false>(entries, target, next);
}

// False if it must be done again.
bool TableUpdater::list_shares(const BoardKeys& keys, std::size_t boards) {
  shares_.clear();
  for (int read = 0; read < tables_.layout.read_count(); ++read) {
    const int table = tables_.layout.reads()[read].table;
    const std::uint32_t* key = keys.of_read(read);
    unsigned ends = 1U << boards;
    for (std::size_t i = 1; i < boards; ++i)
      ends |= static_cast<unsigned>(key[i] != key[i - 1]) << i;
    for (std::uint8_t first = 0; ends != 0; ends &= ends - 1) {
      const Slot slot = claim(table, key[first]);
      if (slot.bits == nullptr) return false;
      __builtin_prefetch(slot.accumulators, 1);
      const auto end = static_cast<std::uint8_t>(std::countr_zero(ends));
      shares_.push_back({slot, tables_.underlying_bits(table, key[first] - 1), first, end});
      first = end;
    }
  }
  return true;
}

// An entry moves by  rate × step × (the sum of the pulls of the boards that read it),  where
//
//   pull = error - mean error + mean_share × mean error
//   step = 1 / sqrt(1 + visits / 10)
float TableUpdater::learn_together(std::span<const Position> boards,
                                   std::span<const float> targets) {
  constexpr float kRate = 0.45F;  // over the square root of the reads
  constexpr float kMostVisits = 10'000;
  constexpr float kSharedVisit = 0.03F;  // an entry that all the boards read learns little
  const auto count = static_cast<float>(boards.size());
  const float mean_share = boards.size() == 1 ? 0.3F : 0.08F;

  refresh();
  BoardKeys keys;
  find_keys(tables_.layout, boards, keys);
  std::array<float, BoardKeys::kMostBoards> errors{};
  evaluate_tables(tables_, boards, errors);
  while (!list_shares(keys, boards.size())) {
  }

  float mean = 0;
  float mean_size = 0;
  for (std::size_t i = 0; i < boards.size(); ++i) {
    mean_size += std::abs(targets[i] - errors[i]) / count;
    errors[i] = std::clamp(targets[i] - errors[i], -rule_.delta_clamp, rule_.delta_clamp);
    mean += errors[i] / count;
  }
  std::array<float, BoardKeys::kMostBoards + 1> pulls_before{};
  for (std::size_t i = 0; i < boards.size(); ++i)
    pulls_before[i + 1] = pulls_before[i] + errors[i] - (1 - mean_share) * mean;

  // What a rate of 1 would take off the boards' errors, as a share of them: off their differences,
  // and off their mean. The rate is held down so that neither passes 1, whatever the layout.
  float of_differences = 0;
  float of_mean = 0;
  for (Share& share : shares_) {
    share.step = 1 / std::sqrt(1 + 0.1F * load_relaxed(*share.slot.accumulators).absolute);
    const auto readers = static_cast<float>(share.end - share.first);
    of_differences += share.step * readers * (count - readers);
    of_mean += share.step * readers * readers;
  }
  const float rate =
      alpha_ * std::min(kRate / std::sqrt(static_cast<float>(tables_.layout.read_count())),
                        count / std::max(of_differences / count, of_mean * mean_share));

  for (const Share& share : shares_) {
    const Slot slot = share.slot;
    const float weight = float_from_bits(load_relaxed(*slot.bits) ^ share.underlying) +
                         rate * share.step * (pulls_before[share.end] - pulls_before[share.first]);
    store_relaxed(*slot.bits, float_bits(weight) ^ share.underlying);
    const bool is_shared = boards.size() > 1 && share.end - share.first == std::ssize(boards);
    const float visits = load_relaxed(*slot.accumulators).absolute;
    if (visits < kMostVisits)
      store_relaxed(*slot.accumulators, {0, visits + (is_shared ? kSharedVisit : 1)});
  }
  return mean_size;
}

}  // namespace drop7
