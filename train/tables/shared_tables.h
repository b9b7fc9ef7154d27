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

    const EntryStore from;
    const EntryStore to = from.larger_and_empty();
    std::atomic<std::uint32_t> taken = 0;  // groups
    std::atomic<std::uint32_t> copied = 0;
    std::atomic<bool> fits = true;
  };

  EntryStore grown_together(const EntryStore& table, int threads);
  void help_to_grow();

  Tables tables_;
  std::mutex handles_;                            // guards tables_.own
  std::array<std::mutex, kMostReads> growing_;    // held while a table is copied
  std::atomic<std::uint64_t> bytes_growing_ = 0;  // in the copies under way
  std::shared_ptr<Growth> growth_;                // the latest; guarded by handles_
  alignas(64) std::atomic<std::uint64_t> version_ = 1;
  std::atomic<bool> wants_help_ = false;
};

struct UpdateRule {
  float alpha = 1;
  float delta_clamp = 30;
};

// One thread's hold on the tables, and the two rules that move their entries. Values are in rises.
//
// Self-play's targets are noisy, so they are followed by *temporal coherence*: an entry's step is
// scaled by |E| / A, the sum of its errors over the sum of their sizes. A teacher's targets are
// exact, so learn_together() has a step that only falls with the entry's visits, which it counts in
// A. A run keeps to one of the rules.
class TableUpdater {
 public:
  using MayAllocate = std::function<bool(std::uint64_t bytes)>;

  // While `may_allocate` refuses, crowded tables only get slower, until one is quite full. With
  // several
  // `threads`, the sum of all errors so far tells which entries are common.
  TableUpdater(SharedTables& shared, UpdateRule rule, MayAllocate may_allocate = {},
               int threads = 1, float error_so_far = 0);
  TableUpdater(TableUpdater&&) = delete;
  ~TableUpdater();

  const Tables& tables() const { return tables_; }

  // The share of the rule's alpha that counts from now on.
  void scale_rate(float share) { alpha_ = rule_.alpha * share; }

  void begin_game(const Position& opening);
  // Moves the board before toward `rises` plus the value of `after`, unless the game is over there.
  // `after` becomes the board before. Returns |target - value|.
  float learn(float rises, const Position& after);
  // Moves any board toward a target, and leaves the board before alone. Returns its value until
  // now.
  float learn_toward(const Position& position, float target);

  // Moves a few boards toward a teacher's values. It follows each board's error less the mean of
  // theirs, and only a little of that mean, since a choice among them depends on their differences.
  // Returns the mean size of the errors.
  float learn_together(std::span<const Position> boards, std::span<const float> targets);

 private:
  struct Visit {
    Position position;
    BoardEntries entries;
  };

  // An entry that the boards from `first` up to `end` all read, of those learned together.
  struct Share {
    Slot slot;
    std::uint32_t underlying;
    std::uint8_t first;
    std::uint8_t end;
    float step = 0;
  };

  void locate(Visit& visit) const { find_entries(tables_, visit.position, visit.entries); }
  void refresh();
  void grow(int table, bool must);
  // No slot if a table has grown meanwhile. Every other slot that is held must then be found again.
  Slot claim(int table, std::uint32_t key);
  void claim_slots(Visit& visit);
  // Returns the value until now. Meanwhile prefetches the accumulators that the `next` update
  // needs.
  float move_toward(const BoardEntries& entries, float target, const BoardEntries& next);
  template <bool kHolds>
  float update(const BoardEntries& entries, float target, const BoardEntries& next);
  bool list_shares(const BoardKeys& keys, std::size_t boards);

  SharedTables& shared_;
  UpdateRule rule_;
  float alpha_ = rule_.alpha;
  MayAllocate may_allocate_;
  Tables tables_;
  const int threads_;
  std::optional<HeldUpdates> held_;
  std::uint64_t version_ = 0;
  std::array<Visit, 2> visits_{};
  int before_ = 0;  // in visits_
  Visit aside_{};   // for learn_toward()
  std::vector<Share> shares_;
};

}  // namespace drop7
