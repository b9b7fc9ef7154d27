#include "base/runtime/ranks.h"

#ifdef DROP7_MPI
#include <mpi.h>
#endif

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <numeric>
#include <thread>
#include <utility>

#include "base/runtime/progress.h"
#include "drop7/error.h"

namespace drop7 {

Message Ranks::receive() {
  constexpr std::chrono::microseconds kLongestPause(1000);
  for (std::chrono::microseconds pause(10);; pause = std::min(2 * pause, kLongestPause)) {
    if (std::optional<Message> message = try_receive()) return *std::move(message);
    std::this_thread::sleep_for(pause);
  }
}

std::vector<std::string> Ranks::gather(std::string_view text) {
  Exchange exchange(*this);
  exchange.begin_to_all(text);
  exchange.finish();
  std::vector<std::string> texts(count_);
  for (int rank = 0; rank < count_; ++rank) texts[rank] = exchange.from(rank);
  return texts;
}

Exchange::Exchange(const Ranks& ranks)
    : sent_offsets_(ranks.count()), sizes_(ranks.count()), offsets_(ranks.count()) {}

// A rank that waits longer than a step is waiting for a save or a validation, and may sleep.
void Exchange::finish() {
  constexpr double kAwakeSeconds = 0.05;
  for (const Stopwatch waited; !poll();) {
    if (waited.seconds() < kAwakeSeconds) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
  }
}

#ifdef DROP7_MPI

// No call's result is checked, because MPI's default is to end the whole job on any error.

bool Ranks::is_built() { return true; }

Ranks::Ranks(SignalRelay relay) : relay_(std::move(relay)) {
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

std::optional<Message> Ranks::try_receive() {
  MPI_Status status;
  int waiting = 0;
  MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &waiting, &status);
  if (waiting == 0) return std::nullopt;
  int size = 0;
  MPI_Get_count(&status, MPI_CHAR, &size);
  Message message{status.MPI_SOURCE, status.MPI_TAG, std::string(size, '\0')};
  MPI_Recv(message.text.data(), size, MPI_CHAR, message.rank, message.kind, MPI_COMM_WORLD,
           MPI_STATUS_IGNORE);
  return message;
}

void Ranks::end_all(std::string_view reason) {
  note("drop7: rank " + std::to_string(rank_) + ": " + std::string(reason));
  MPI_Abort(MPI_COMM_WORLD, 2);
  std::abort();
}

struct Exchange::Request {
  MPI_Request handle = MPI_REQUEST_NULL;
};

void Exchange::begin_to_all(std::string_view bytes) {
  request_ = std::make_unique<Request>();
  stage_ = Stage::kSizes;
  to_all_ = true;
  sent_ = bytes;
  sent_sizes_ = {static_cast<int>(bytes.size())};
  MPI_Iallgather(sent_sizes_.data(), 1, MPI_INT, sizes_.data(), 1, MPI_INT, MPI_COMM_WORLD,
                 &request_->handle);
}

void Exchange::begin_to_each(std::string_view bytes, std::vector<int> sizes) {
  request_ = std::make_unique<Request>();
  stage_ = Stage::kSizes;
  to_all_ = false;
  sent_ = bytes;
  sent_sizes_ = std::move(sizes);
  std::exclusive_scan(sent_sizes_.begin(), sent_sizes_.end(), sent_offsets_.begin(), 0);
  MPI_Ialltoall(sent_sizes_.data(), 1, MPI_INT, sizes_.data(), 1, MPI_INT, MPI_COMM_WORLD,
                &request_->handle);
}

bool Exchange::poll() {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return false;
  while (stage_ != Stage::kDone) {
    int done = 0;
    MPI_Test(&request_->handle, &done, MPI_STATUS_IGNORE);
    if (done == 0) return false;
    if (std::exchange(stage_, Stage::kDone) == Stage::kBytes) break;

    stage_ = Stage::kBytes;
    std::exclusive_scan(sizes_.begin(), sizes_.end(), offsets_.begin(), 0);
    received_.resize(std::max<std::size_t>(received_.size(), offsets_.back() + sizes_.back()));
    if (to_all_) {
      MPI_Iallgatherv(sent_.data(), sent_sizes_.front(), MPI_BYTE, received_.data(), sizes_.data(),
                      offsets_.data(), MPI_BYTE, MPI_COMM_WORLD, &request_->handle);
    } else {
      MPI_Ialltoallv(sent_.data(), sent_sizes_.data(), sent_offsets_.data(), MPI_BYTE,
                     received_.data(), sizes_.data(), offsets_.data(), MPI_BYTE, MPI_COMM_WORLD,
                     &request_->handle);
    }
  }
  return true;
}

#else

// No Ranks can be made, so nothing else here is reached.
bool Ranks::is_built() { return false; }
Ranks::Ranks(SignalRelay /*relay*/) { throw UserError("this drop7 was built without MPI"); }
Ranks::~Ranks() = default;
void Ranks::send(const Message& /*message*/) {}
std::optional<Message> Ranks::try_receive() { return std::nullopt; }
void Ranks::end_all(std::string_view /*reason*/) { std::abort(); }
struct Exchange::Request {};
void Exchange::begin_to_all(std::string_view /*bytes*/) {}
void Exchange::begin_to_each(std::string_view /*bytes*/, std::vector<int> /*sizes*/) {}
bool Exchange::poll() { return true; }

#endif

Exchange::~Exchange() = default;

}  // namespace drop7
