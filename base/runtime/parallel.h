#pragma once

// Work on several threads, of which the caller is one. Calls may nest, and cost microseconds. The
// first exception is passed on once the running calls have returned. The caller's host and vector
// target hold on every thread.

#include <atomic>
#include <cstdint>
#include <functional>

namespace drop7 {

// Calls work(0) … work(threads - 1), each once. The first runs on this thread. The others may
// start late, even after it, so none may wait for one that has not begun. Safe after a fork.
void run_workers(int threads, const std::function<void(int worker)>& work);

// Calls work(0) … work(count - 1), handed out one at a time, in order, as threads come free. After
// an exception no more are handed out.
void parallel_for(int threads, std::uint64_t count,
                  const std::function<void(std::uint64_t index)>& work);

// What parallel_for hands out, for any number of threads to work on.
class IndexDealer {
 public:
  IndexDealer(std::uint64_t count, const std::function<void(std::uint64_t)>& work)
      : count_(count), work_(work) {}

  int useful_threads(int threads) const;
  void work_on();

 private:
  const std::uint64_t count_;
  const std::function<void(std::uint64_t)>& work_;
  std::atomic<std::uint64_t> next_ = 0;
};

}  // namespace drop7
