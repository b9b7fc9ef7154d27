#pragma once

#include <cstdint>
#include <vector>

#include "search/leaf.h"

namespace drop7 {

// Of the board and the rise counter.
struct PositionHash {
  std::size_t operator()(const Position& position) const {
    std::uint64_t hash = position.moves_until_rise;
    for (const CellSet plane : position.board.planes) {
      hash = (hash ^ plane) * 0x9e3779b97f4a7c15;
      hash ^= hash >> 32;
    }
    return hash;
  }
};

// Seeds the samples of a position's moves.
inline std::uint32_t sample_seed(const Position& position) {
  return static_cast<std::uint32_t>(PositionHash()(position));
}

// Gathers boards for a leaf that ignores the next disc, and spares it those that it has valued
// lately: about half of a search's. For one thread.
//
// Each board that is asked about gets a *ticket*, which is its old one if a small hash table still
// has that. Otherwise it gets a new ticket, and a second table is asked whether its value is known.
// The tree search tells outcomes apart by their tickets, so its moves depend on the first table.
class LeafMemo {
 public:
  enum Kept : bool { kValuesOnly, kWithErrors };

  explicit LeafMemo(const Leaf& leaf, Kept kept = kValuesOnly)
      : leaf_(leaf),
        kept_(kept),
        reuses_values_(!leaf.samples_its_boards()),
        tickets_(kLeastTable),
        known_(kLeastTable) {}

  struct Question {
    Position position;
    std::uint32_t check;  // the upper half of its hash
  };

  // Starts to fetch the memory that ask() will read, so it is best called well before.
  [[gnu::always_inline]] Question prepare(const Position& position) const {
    const auto check = static_cast<std::uint32_t>(PositionHash()(position) >> 32);
    __builtin_prefetch(&tickets_[check & (tickets_.size() - 1)]);
    __builtin_prefetch(&known_[check & (known_.size() - 1)]);
    return {position, check};
  }

  // The ticket is for value(), after the next evaluate() and until the ask() after that.
  [[gnu::always_inline]] std::uint32_t ask(const Question& question) {
    if (places_.size() >= upkeep_at_) keep_up();
    const auto& [position, check] = question;
    // An entry is checked against its board, so a stale one does no harm.
    Entry& entry = tickets_[check & (tickets_.size() - 1)];
    if (entry.check != check || entry.number >= places_.size() ||
        !is_at(places_[entry.number], position)) {
      entry = {check, static_cast<std::uint32_t>(places_.size())};
      places_.push_back(place_of(position, check));
    }
    return entry.number;
  }
  void evaluate();
  double value(std::uint32_t ticket) const { return values_[places_[ticket]]; }
  double error(std::uint32_t ticket) const { return errors_[places_[ticket]]; }
  const Position& position(std::uint32_t ticket) const { return boards_[places_[ticket]]; }

  const Leaf& leaf() const { return leaf_; }

 private:
  static constexpr std::size_t kLeastTable = 512;
  static constexpr std::size_t kMostTickets = 1 << 15;
  static constexpr std::size_t kMostBoards = 1 << 17;
  static constexpr std::uint32_t kNone = UINT32_MAX;

  // The upper half of a board's hash, and its ticket or its place in boards_.
  struct Entry {
    std::uint32_t check = 0;
    std::uint32_t number = kNone;
  };

  bool is_at(std::uint32_t place, const Position& position) const {
    return boards_[place].board == position.board &&
           boards_[place].moves_until_rise == position.moves_until_rise;
  }
  // Adds the board if it is new.
  std::uint32_t place_of(const Position& position, std::uint32_t check) {
    for (std::size_t slot = check;; ++slot) {
      Entry& entry = known_[slot & (known_.size() - 1)];
      if (entry.number == kNone) {
        entry = {check, static_cast<std::uint32_t>(boards_.size())};
        boards_.push_back(position);
        return entry.number;
      }
      if (reuses_values_ && entry.check == check && is_at(entry.number, position))
        return entry.number;
    }
  }
  // Forgets the tickets or the boards if there are too many, and keeps both tables half empty.
  void keep_up();
  void grow_known();

  const Leaf& leaf_;
  Kept kept_;
  bool reuses_values_;
  std::vector<std::uint32_t> places_;  // of each ticket's board
  std::vector<Position> boards_;
  std::vector<double> values_;  // of the first boards; the others wait
  std::vector<double> errors_;
  std::vector<Entry> tickets_;  // a later board displaces an earlier one with the same slot
  std::vector<Entry> known_;    // by linear probing, so it loses no board
  std::size_t evaluated_tickets_ = 0;
  std::size_t upkeep_at_ = 0;  // a number of tickets
};

}  // namespace drop7
