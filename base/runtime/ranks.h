// Messages between the processes that a launcher starts. All of this project's MPI calls are behind
// it.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace drop7 {

struct Message {
  int rank = 0;  // the other end
  int kind = 0;
  std::string text{};
};

// How a stop signal that reaches one rank gets to rank 0, which saves the work.
struct SignalRelay {
  std::function<int()> caught;       // by this process, or 0
  std::function<void(int)> pass_on;  // as if this process had caught it; 0 does nothing
};

// MPI runs for as long as this lives. For one thread at a time.
class Ranks {
 public:
  static bool is_built();

  explicit Ranks(SignalRelay relay);
  Ranks(Ranks&&) = delete;
  ~Ranks();

  int rank() const { return rank_; }
  int count() const { return count_; }
  const SignalRelay& relay() const { return relay_; }

  void send(const Message& message);
  // From any rank. The second sleeps while it waits, since games need the processor.
  std::optional<Message> try_receive();
  Message receive();

  // Every rank's text, on every rank. All must call it.
  std::vector<std::string> gather(std::string_view text);

  // For a failure that the other ranks cannot be told of.
  [[noreturn]] void end_all(std::string_view reason);

 private:
  SignalRelay relay_;
  int rank_ = 0;
  int count_ = 1;
};

// A collective that goes on while the ranks work. All must begin the same ones in the same order.
// It keeps its memory from one use to the next.
class Exchange {
 public:
  explicit Exchange(const Ranks& ranks);
  Exchange(Exchange&&) = delete;
  ~Exchange();

  // The bytes must last until finish(). In the second, rank r gets the next sizes[r] of them.
  void begin_to_all(std::string_view bytes);
  void begin_to_each(std::string_view bytes, std::vector<int> sizes);

  // Open MPI moves data only within a call. Any number of threads may make this one.
  bool poll();
  void finish();

  std::string_view from(int rank) const {
    return std::string_view(received_).substr(offsets_[rank], sizes_[rank]);
  }

 private:
  struct Request;
  enum class Stage { kSizes, kBytes, kDone };

  std::unique_ptr<Request> request_;
  std::mutex mutex_;
  Stage stage_ = Stage::kDone;
  bool to_all_ = false;
  std::string_view sent_;
  std::vector<int> sent_sizes_;
  std::vector<int> sent_offsets_;
  std::string received_;
  std::vector<int> sizes_;
  std::vector<int> offsets_;
};

}  // namespace drop7
