#pragma once

// Tables that many threads train at once, and that grow as they do.
//
// No thread waits for another. One that finds a table crowded copies it into a larger one, with the
// help of any that end a game meanwhile, and publishes that; each takes it up at its next move, and
// the last to do so frees the old one. Updates made to that table during the copy may be lost, as
// racing updates always may. Only one table a thread is ever held twice, so memory never doubles.

#include <array>
#include <atomic>
#include <functional>
#include <mutex>
#include <optional>

#include "ntuple/evaluate.h"
#include "train/tables/held_updates.h"

namespace drop7 {

class SharedTables {
 public:
  // Copies `tables.own`, which may be a mapped file's, a table at a time.
  explicit SharedTables(Tables tables, bool keep_accumulators = false, int threads = 1);

  // Only while no TableUpdater exists.
  const Tables& tables() const { return tables_; }

 private:
  friend class TableUpdater;

  // A table that is being copied, a run of groups at a time.
  struct Growth {
    // Returns when no run is left to take.
    void work();

    const SparseTable from;
    const SparseTable to = from.larger_and_empty();
    std::atomic<std::uint32_t> taken = 0;  // groups
    std::atomic<std::uint32_t> copied = 0;
    std::atomic<bool> fits = true;
  };

  SparseTable grown_together(const SparseTable& table, int threads);
  void help_to_grow();

  Tables tables_;
  std::mutex handles_;                            // guards tables_.own
  std::array<std::mutex, kMostTables> growing_;   // held while a table is copied
  std::atomic<std::uint64_t> bytes_growing_ = 0;  // in the copies under way
  std::shared_ptr<Growth> growth_;                // the latest; guarded by handles_
  alignas(64) std::atomic<std::uint64_t> version_ = 1;
  std::atomic<bool> wants_help_ = false;
};

struct CoherenceRule {
  float alpha = 1;
  float delta_clamp = 30;
};

// One thread's hold on the tables: TD(0) with temporal coherence along a game.
class TableUpdater {
 public:
  using MayAllocate = std::function<bool(std::uint64_t bytes)>;

  // While `may_allocate` refuses, crowded tables only get slower, until one is quite full. With
  // several
  // `threads`, the sum of all errors so far tells which entries are common.
  TableUpdater(SharedTables& shared, CoherenceRule rule, MayAllocate may_allocate = {},
               int threads = 1, float error_so_far = 0);
  TableUpdater(TableUpdater&&) = delete;
  ~TableUpdater();

  const Tables& tables() const { return tables_; }

  void begin_game(const Position& opening);
  // Moves the board before toward `rises` plus the value of `after`, unless the game is over there.
  // `after` becomes the board before. Returns |target - value|.
  float learn(float rises, const Position& after);

 private:
  struct Visit {
    Position position;
    BoardEntries entries;
  };

  void locate(Visit& visit) const { find_entries(tables_, visit.position, visit.entries); }
  void refresh();
  void grow(int table, bool must);
  void claim_slots(Visit& visit);
  // Meanwhile prefetches the accumulators that the `next` update needs.
  template <bool kHolds>
  float update(const BoardEntries& entries, float target, const BoardEntries& next);

  SharedTables& shared_;
  CoherenceRule rule_;
  MayAllocate may_allocate_;
  Tables tables_;
  const int threads_;
  std::optional<HeldUpdates> held_;
  std::uint64_t version_ = 0;
  std::array<Visit, 2> visits_{};
  int before_ = 0;  // in visits_
};

}  // namespace drop7
