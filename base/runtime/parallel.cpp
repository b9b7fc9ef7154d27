#include "base/runtime/parallel.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#include "base/runtime/progress.h"
#include "base/runtime/schedule.h"
#include "base/runtime/vector_target.h"

namespace drop7 {
namespace {

using Task = std::function<void(int worker)>;

// A thread that takes one task at a time from its owner. oneTBB and OpenMP would each need a
// setting for the whole process, to pass the number of cores or to nest.
class Helper {
 public:
  Helper() : thread_([this] { serve(); }) {}
  ~Helper() { set(State::kEnding); }

  void offer(const Task& task, int worker) {
    task_ = &task;
    worker_ = worker;
    set(State::kOffered);
  }

  // Returns once the task is done. One that the thread has not begun is done here.
  void finish() {
    if (claim(State::kIdle)) return (*task_)(worker_);
    await([](State state) { return state == State::kIdle; });
  }

 private:
  enum class State { kIdle, kOffered, kWorking, kEnding };

  void serve() {
    while (true) {
      await([](State state) { return state != State::kIdle; });
      if (state_ == State::kEnding) return;
      if (!claim(State::kWorking)) continue;
      (*task_)(worker_);
      set(State::kIdle);
    }
  }

  bool claim(State next) {
    State offered = State::kOffered;
    return state_.compare_exchange_strong(offered, next);
  }

  void set(State state) {
    const std::lock_guard lock(mutex_);
    state_ = state;
    changed_.notify_all();
  }

  // Stays awake for a moment first: a search or a trainer is back sooner than a sleeper wakes.
  void await(bool (*reached)(State)) {
    constexpr double kAwakeSeconds = 200e-6;
    for (const Stopwatch waited; waited.seconds() < kAwakeSeconds; std::this_thread::yield()) {
      if (reached(state_)) return;
    }
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return reached(state_); });
  }

  const Task* task_ = nullptr;
  int worker_ = 0;
  std::atomic<State> state_ = State::kIdle;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::jthread thread_;
};

// A forked child has its parent's helpers without their threads, and must not touch them.
class Helpers {
 public:
  Helpers() = default;
  Helpers(const Helpers&) = delete;
  Helpers& operator=(const Helpers&) = delete;
  ~Helpers() { of_this_process(); }

  std::vector<std::unique_ptr<Helper>>& of_this_process() {
    if (const pid_t process = ::getpid(); std::exchange(process_, process) != process) {
      for (auto& helper : helpers_) std::ignore = helper.release();
      helpers_.clear();
    }
    return helpers_;
  }

 private:
  pid_t process_ = 0;
  std::vector<std::unique_ptr<Helper>> helpers_;
};

}  // namespace

void run_workers(int threads, const std::function<void(int)>& work) {
  const ScheduleRecorder::Section section;
  if (threads <= 1) return work(0);

  std::exception_ptr failure;
  std::atomic_flag failed;
  const Host& host = current_host();
  const std::size_t dispatch_index = forced_dispatch_index;
  const Task task = [&](int worker) {
    const HostScope scope(host);
    forced_dispatch_index = dispatch_index;
    try {
      work(worker);
    } catch (...) {
      if (!failed.test_and_set()) failure = std::current_exception();
    }
  };

  // Each thread keeps helpers of its own, so a call never waits behind another's work.
  thread_local Helpers kept;
  std::vector<std::unique_ptr<Helper>>& helpers = kept.of_this_process();
  thread_local std::size_t busy = 0;
  const std::size_t first = busy;
  const std::size_t end = first + threads - 1;
  while (helpers.size() < end) helpers.push_back(std::make_unique<Helper>());
  busy = end;
  for (std::size_t i = first; i < end; ++i)
    helpers[i]->offer(task, static_cast<int>(i - first + 1));
  task(0);
  for (std::size_t i = first; i < end; ++i) helpers[i]->finish();
  busy = first;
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
    for (std::uint64_t index = next_++; index < count_; index = next_++) {
      work_(index);
      ScheduleRecorder::end_task();
    }
  } catch (...) {
    next_ = count_;
    throw;
  }
}

}  // namespace drop7
