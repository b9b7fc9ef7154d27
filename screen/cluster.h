#pragma once

// A screen over MPI ranks. Rank 0, the leader, keeps the folder and the ledger and plays too; the
// others ask it for a game whenever one of their threads comes free.

#include <functional>
#include <optional>

#include "play/ranks.h"
#include "screen/players.h"

namespace drop7 {

class Cluster {
 public:
  // In a plain run this is a cluster of one, and MPI is never started.
  Cluster();
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  // The leader's dismisses the others.
  ~Cluster();

  bool is_leader() const { return !ranks_ || ranks_->rank() == 0; }

  // For the leader: plays the queue on every rank. Throws UserError if any of them fails.
  void lead(const Players& players, const Plan& plan, GameQueue& queue, int threads);
  // For the others: plays what the leader hands out until it is dismissed. `load` is called once,
  // and its players must give the leader's plan. Failures are left to the leader to report.
  void follow(const std::function<Players()>& load, int threads);

 private:
  std::optional<Ranks> ranks_;
};

}  // namespace drop7
