// The runner over MPI ranks. Rank 0, the leader, keeps the queue and plays too; the others ask it
// for games as their threads come free.
#pragma once

#include <functional>
#include <string>

#include "base/runtime/ranks.h"
#include "play/runner.h"

namespace drop7 {

class Cluster {
 public:
  // Of this process alone.
  Cluster() = default;
  // Of all the ranks, which must outlive it.
  explicit Cluster(Ranks& ranks) : ranks_(&ranks) {}
  Cluster(Cluster&&) = delete;
  // The leader's dismisses the others.
  ~Cluster();

  int size() const { return ranks_ != nullptr ? ranks_->count() : 1; }
  bool is_leader() const { return ranks_ == nullptr || ranks_->rank() == 0; }

  // For the leader: plays the queue on every rank. `order` says what is played. Throws UserError if
  // any rank fails.
  void lead(const std::string& order, GameQueue& queue, const GamePlayer& player,
            int threads) const;

  // For the leader: has every other rank prepare for that order, and plays nothing.
  void call_roll(const std::string& order) const;

  // For the others: plays what the leader hands out until it is dismissed. `prepare` gets each
  // order, and throws if this rank cannot play it. Failures are left to the leader to report.
  void follow(const std::function<GamePlayer(const std::string& order)>& prepare,
              int threads) const;

  // For an order that only says who plays: it must be this JSON document.
  void follow(const std::string& identity, const GamePlayer& player, int threads) const;

 private:
  Ranks* ranks_ = nullptr;
};

}  // namespace drop7
