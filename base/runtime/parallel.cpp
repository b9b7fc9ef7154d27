#include "base/runtime/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <deque>
#include <exception>
#include <memory>
#include <thread>
#include <utility>
#include <vector>

#include "base/runtime/host.h"
#include "base/runtime/vector_target.h"

namespace drop7 {
namespace {

using Task = std::function<void(int worker)>;

// A forked child has oneTBB's state without its threads, and must not touch it.
bool is_forked() {
  static const pid_t first = ::getpid();
  return ::getpid() != first;
}

// A thread keeps an arena for each depth of nesting, since workers are slow to move between arenas.
// Thus a call never takes up the work of the one around it.
struct Arenas {
  using List = std::deque<tbb::task_arena>;
  std::unique_ptr<List, void (*)(List*)> by_depth{new List, [](List* list) {
                                                    if (!is_forked()) delete list;
                                                  }};
  std::size_t depth = 0;
};

void run_in_arena(int threads, const Task& task) {
  thread_local Arenas arenas;
  if (arenas.depth == arenas.by_depth->size()) arenas.by_depth->emplace_back(threads);
  tbb::task_arena& arena = (*arenas.by_depth)[arenas.depth++];
  if (arena.max_concurrency() < threads) {
    arena.terminate();
    arena.initialize(threads);
  }
  arena.execute([&] {
    tbb::task_group others;
    for (int worker = 1; worker < threads; ++worker) others.run([&task, worker] { task(worker); });
    task(0);
    others.wait();
  });
  --arenas.depth;
}

// To pass its limit, which is the cores, oneTBB would need a setting for the whole process.
bool suits_arena(int threads) {
#ifdef __SANITIZE_THREAD__
  threads = INT_MAX;  // Debian's oneTBB is not instrumented
#endif
  using Control = tbb::global_control;
  return !is_forked() &&
         std::cmp_less_equal(threads, Control::active_value(Control::max_allowed_parallelism));
}

}  // namespace

void run_workers(int threads, const std::function<void(int)>& work) {
  if (threads <= 1) return work(0);

  std::exception_ptr failure;
  std::atomic_flag failed;
  const Host& host = current_host();
  const std::size_t dispatch_index = forced_dispatch_index;
  const Task task = [&](int worker) {
    const HostScope scope(host);
    const std::size_t own_index = std::exchange(forced_dispatch_index, dispatch_index);
    try {
      work(worker);
    } catch (...) {
      if (!failed.test_and_set()) failure = std::current_exception();
    }
    forced_dispatch_index = own_index;
  };
  if (suits_arena(threads)) {
    run_in_arena(threads, task);
  } else {
    std::vector<std::jthread> others;
    for (int worker = 1; worker < threads; ++worker) others.emplace_back(task, worker);
    task(0);
  }
  if (failure) std::rethrow_exception(failure);
}

void parallel_for(int threads, std::uint64_t count,
                  const std::function<void(std::uint64_t)>& work) {
  IndexDealer dealer(count, work);
  run_workers(dealer.useful_threads(threads), [&](int /*worker*/) { dealer.work_on(); });
}

int IndexDealer::useful_threads(int threads) const {
  return static_cast<int>(std::min<std::uint64_t>(std::max(threads, 1), count_));
}

void IndexDealer::work_on() {
  try {
    for (std::uint64_t index = next_++; index < count_; index = next_++) work_(index);
  } catch (...) {
    next_ = count_;
    throw;
  }
}

}  // namespace drop7
