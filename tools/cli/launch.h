#pragma once

#include <memory>

#include "play/cluster.h"

namespace drop7 {

// The ranks of a command that can spread over them. Outside mpirun, it is this process alone.
class Launch {
 public:
  // Unless the user gave them, cuts `threads` to this rank's share of the machine.
  Launch(int& threads, bool threads_given);

  const Cluster& cluster() const { return cluster_; }

 private:
  std::unique_ptr<Ranks> ranks_ = launched_ranks() > 1 ? std::make_unique<Ranks>() : nullptr;
  Cluster cluster_ = ranks_ ? Cluster(*ranks_) : Cluster();
};

}  // namespace drop7
