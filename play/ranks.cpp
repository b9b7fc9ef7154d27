#include "play/ranks.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "base/text/text.h"
#include "drop7/error.h"

#ifdef DROP7_MPI
#include <mpi.h>
#endif

namespace drop7 {
namespace {

int count_in_environment(const char* name) {
  const char* value = std::getenv(name);
  return static_cast<int>(std::clamp<std::uint64_t>(
      parse_unsigned(value != nullptr ? value : "").value_or(1), 1, 1 << 30));
}

}  // namespace

int launched_ranks() { return count_in_environment("OMPI_COMM_WORLD_SIZE"); }
int launched_ranks_here() { return count_in_environment("OMPI_COMM_WORLD_LOCAL_SIZE"); }

bool is_first_launched_rank() {
  const char* rank = std::getenv("OMPI_COMM_WORLD_RANK");
  return rank != nullptr && std::string_view(rank) == "0";
}

#ifdef DROP7_MPI

// No call's result is checked, because MPI's default is to end the whole job on any error.
Ranks::Ranks() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  if (provided < MPI_THREAD_SERIALIZED) throw UserError("this MPI library does not allow threads");
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &count_);
}

Ranks::~Ranks() { MPI_Finalize(); }

void Ranks::send(const Message& message) {
  MPI_Send(message.text.data(), static_cast<int>(message.text.size()), MPI_CHAR, message.rank,
           message.kind, MPI_COMM_WORLD);
}

Message Ranks::receive() {
  constexpr std::chrono::microseconds kLongestPause(1000);
  MPI_Status status;
  for (std::chrono::microseconds pause(10);; pause = std::min(2 * pause, kLongestPause)) {
    int waiting = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &waiting, &status);
    if (waiting != 0) break;
    std::this_thread::sleep_for(pause);
  }
  int size = 0;
  MPI_Get_count(&status, MPI_CHAR, &size);
  Message message{status.MPI_SOURCE, status.MPI_TAG, std::string(size, '\0')};
  MPI_Recv(message.text.data(), size, MPI_CHAR, message.rank, message.kind, MPI_COMM_WORLD,
           MPI_STATUS_IGNORE);
  return message;
}

#else

Ranks::Ranks() {
  throw UserError(
      "this drop7 was built without MPI: install libopenmpi-dev and build it again, or use "
      "--shard");
}
Ranks::~Ranks() = default;
void Ranks::send(const Message& /*message*/) {}
Message Ranks::receive() { return {}; }

#endif

}  // namespace drop7
