// Large calls out of many small ones, for a function that is dear to call: a model in another
// language, or on a GPU. A thread that comes to such a call sets its work aside and begins more,
// each fiber on a stack of its own, until enough is waiting. So no search needs to know about it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "base/runtime/progress.h"

namespace drop7 {

class GatheredCall {
 public:
  struct Request {
    const void* questions;
    void* answers;
    std::size_t count;
  };

  // A thread begins no more work once `enough` questions wait.
  explicit GatheredCall(std::size_t enough) : enough_(enough) {}
  virtual ~GatheredCall() = default;

  // Returns when the request is served, or throws what serve() threw. Hold no lock around it.
  void call(const Request& request) const;

  // Runs on a thread's own stack, on several threads at once.
  virtual void serve(std::span<const Request> requests) const = 0;

  std::size_t enough() const { return enough_; }

 private:
  std::size_t enough_;
};

// Runs `loop` on each of the threads, and further copies of it where they meet a GatheredCall. It
// must take its work from a common store, and return when none is left.
void run_gathering(int threads, const std::function<void()>& loop);

// parallel_for, over that.
void gathering_for(int threads, std::uint64_t count,
                   const std::function<void(std::uint64_t index)>& work);

// Runs `work` at once, on this thread's own stack, for code that checks where its stack is, as
// Python does. No other fiber runs meanwhile, so locks may be held.
void on_own_stack(const std::function<void()>& work);

// Leaves out the time that this fiber is set aside, but for its share of the calls.
class WorkClock {
 public:
  WorkClock();
  double seconds() const;

 private:
  Stopwatch stopwatch_;
  double aside_at_start_;
};

}  // namespace drop7
