#include "base/runtime/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <map>
#include <memory>
#include <mutex>

#include "base/runtime/machine.h"

namespace drop7 {
namespace {

// Every call in progress has an arena to itself, so that it gets its own threads and never runs
// another call's work while it waits. Arenas are slow to make, so idle ones are kept.
class ArenaPool {
 public:
  std::unique_ptr<tbb::task_arena> take(int threads) {
    const std::lock_guard lock(mutex_);
    if (auto idle = idle_.extract(threads)) return std::move(idle.mapped());
    return std::make_unique<tbb::task_arena>(threads);
  }

  void give_back(int threads, std::unique_ptr<tbb::task_arena> arena) {
    const std::lock_guard lock(mutex_);
    idle_.emplace(threads, std::move(arena));
  }

 private:
  // Without this, oneTBB starts no more threads than there are cores. It starts them on demand.
  tbb::global_control limit_{tbb::global_control::max_allowed_parallelism, kMaxThreads};
  std::mutex mutex_;
  std::multimap<int, std::unique_ptr<tbb::task_arena>> idle_;
};

}  // namespace

void run_workers(int threads, const std::function<void(int)>& work) {
  if (threads <= 1) return work(0);
  // Never destroyed: oneTBB's threads may outlive main().
  static ArenaPool& pool = *new ArenaPool;
  // Caught here, since oneTBB would cancel the work of nested calls that have done nothing wrong.
  std::exception_ptr failure;
  std::atomic_flag failed;
  const auto guarded = [&](int worker) {
    try {
      work(worker);
    } catch (...) {
      if (!failed.test_and_set()) failure = std::current_exception();
    }
  };
  auto arena = pool.take(threads);
  arena->execute([&] {
    tbb::task_group group;
    for (int worker = 1; worker < threads; ++worker)
      group.run([&guarded, worker] { guarded(worker); });
    guarded(0);
    group.wait();
  });
  pool.give_back(threads, std::move(arena));
  if (failure) std::rethrow_exception(failure);
}

void parallel_for(int threads, std::uint64_t count,
                  const std::function<void(std::uint64_t)>& work) {
  std::atomic<std::uint64_t> next = 0;
  run_workers(static_cast<int>(std::min<std::uint64_t>(std::max(threads, 1), count)), [&](int) {
    try {
      for (std::uint64_t index = next++; index < count; index = next++) work(index);
    } catch (...) {
      next = count;
      throw;
    }
  });
}

}  // namespace drop7
