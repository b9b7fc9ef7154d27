#pragma once

// Messages between the processes that mpirun starts. All of this project's MPI calls are behind it.

#include <string>

namespace drop7 {

// How many processes mpirun started, in all and on this machine: 1 in a plain run. Neither starts
// MPI.
int launched_ranks();
int launched_ranks_here();

// Whether mpirun started this process as its first rank, or its only one.
bool is_first_launched_rank();

struct Message {
  int rank = 0;  // the other end
  int kind = 0;
  std::string text{};
};

// MPI runs for as long as this lives. For one thread at a time.
class Ranks {
 public:
  // Throws UserError if the program was built without MPI.
  Ranks();
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  ~Ranks();

  int rank() const { return rank_; }
  int count() const { return count_; }

  void send(const Message& message);
  // From any rank. Sleeps while it waits, since games need the processor.
  Message receive();

 private:
  int rank_ = 0;
  int count_ = 1;
};

}  // namespace drop7
