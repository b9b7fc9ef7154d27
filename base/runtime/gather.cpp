#include "base/runtime/gather.h"

#include <algorithm>
#include <atomic>
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <exception>
#include <memory>
#include <utility>
#include <vector>

#include "base/runtime/host.h"
#include "base/runtime/parallel.h"

namespace drop7 {
namespace {

constexpr std::size_t kMostFibers = 512;  // on one thread

constexpr std::size_t kStackBytes = 1 << 20;  // only the pages that are used take memory

using Context = boost::context::fiber;

// One copy of the loop, with a stack of its own.
struct Fiber {
  const GatheredCall* waits_for = nullptr;
  GatheredCall::Request request{};
  double seconds_aside = 0;
  bool finished = false;
  Context other_side{};  // this fiber while it is set aside, and the first while this runs
};

class Scheduler;
thread_local Scheduler* current_scheduler = nullptr;

// Runs the fibers of one thread in turn. The first has the thread's own stack, and runs the others.
class Scheduler {
 public:
  Scheduler(const std::function<void()>& loop, std::atomic<std::size_t>& begun, int threads)
      : loop_(loop),
        begun_(begun),
        threads_(threads),
        outer_(std::exchange(current_scheduler, this)) {}
  Scheduler(Scheduler&&) = delete;
  ~Scheduler() { current_scheduler = outer_; }

  // None within a HostScope that the loop has opened: a thread's scopes must end in order.
  static Scheduler* here() {
    return current_scheduler != nullptr && current_scheduler->host_ == &current_host()
               ? current_scheduler
               : nullptr;
  }

  // No scheduler is current during `work`, which may not throw.
  void run_outside(const std::function<void()>& work) {
    const std::function<void()> task = [&] {
      current_scheduler = outer_;
      outer_ != nullptr ? outer_->run_outside(work) : work();
      current_scheduler = this;
    };
    if (running_ == &first_) return task();
    task_ = &task;
    running_->other_side = std::move(running_->other_side).resume();
  }

  void run() {
    run_loop();
    while (!others_.empty()) take_turns();
    if (failure_) std::rethrow_exception(failure_);
  }

  void wait_for(const GatheredCall& call, const GatheredCall::Request& request) {
    Fiber& fiber = *running_;
    const Stopwatch aside;
    fiber.waits_for = &call;
    fiber.request = request;
    waiting_ += request.count;
    enough_ = std::max(enough_, call.enough());
    if (&fiber == &first_) {
      take_turns();
    } else {
      fiber.other_side = std::move(fiber.other_side).resume();
    }
    fiber.seconds_aside += aside.seconds();
    if (failure_) std::rethrow_exception(failure_);
  }

  double seconds_aside() const { return running_->seconds_aside; }

 private:
  template <class Work>
  void noting_failure(const Work& work) {
    try {
      work();
    } catch (...) {
      if (!failure_) failure_ = std::current_exception();
    }
  }

  void run_loop() {
    noting_failure(loop_);
    running_->finished = work_is_out_ = true;
  }

  void resume(Fiber& fiber) {
    running_ = &fiber;
    do {
      if (task_ != nullptr) (*std::exchange(task_, nullptr))();
      fiber.other_side = std::move(fiber.other_side).resume();
    } while (task_ != nullptr);
    running_ = &first_;
  }

  // A thread keeps to its share of the fibers, or it would take all the work of a small block.
  bool wants_more() const {
    return !failure_ && !work_is_out_ && waiting_ < enough_ && others_.size() + 1 < kMostFibers &&
           others_.size() * threads_ <= begun_;
  }

  void begin_another() {
    auto made = std::make_unique<Fiber>();
    Fiber& fiber = *made;
    fiber.other_side =
        Context(std::allocator_arg, boost::context::protected_fixedsize_stack(kStackBytes),
                [this, &fiber](Context&& first) {
                  fiber.other_side = std::move(first);
                  run_loop();
                  return std::move(fiber.other_side);
                });
    others_.push_back(std::move(made));
    ++begun_;
    resume(fiber);
  }

  // Runs every other fiber up to its next call, and serves them all.
  void take_turns() {
    for (const auto& fiber : others_) resume(*fiber);
    noting_failure([&] {
      while (wants_more()) begin_another();
    });
    std::erase_if(others_, [](const auto& fiber) { return fiber->finished; });

    std::vector<Fiber*> waiting;
    if (!first_.finished) waiting.push_back(&first_);
    for (const auto& fiber : others_) waiting.push_back(fiber.get());

    while (!waiting.empty() && !failure_) noting_failure([&] { serve_some(waiting); });
    waiting_ = 0;
  }

  // Those that wait for the same call as the first.
  static void serve_some(std::vector<Fiber*>& waiting) {
    const GatheredCall* call = waiting.front()->waits_for;
    std::vector<GatheredCall::Request> requests;
    std::size_t questions = 0;
    for (const Fiber* fiber : waiting) {
      if (fiber->waits_for == call) questions += requests.emplace_back(fiber->request).count;
    }
    const Stopwatch stopwatch;
    on_own_stack([&] { call->serve(requests); });
    const double each = stopwatch.seconds() / static_cast<double>(questions);
    for (Fiber* fiber : waiting) {
      if (fiber->waits_for == call)
        fiber->seconds_aside -= each * static_cast<double>(fiber->request.count);
    }
    std::erase_if(waiting, [&](const Fiber* fiber) { return fiber->waits_for == call; });
  }

  const std::function<void()>& loop_;
  std::atomic<std::size_t>& begun_;  // by all the threads
  const std::size_t threads_;
  Scheduler* const outer_;
  const Host* const host_ = &current_host();
  Fiber first_;
  std::vector<std::unique_ptr<Fiber>> others_;
  Fiber* running_ = &first_;
  std::size_t waiting_ = 0;  // questions
  std::size_t enough_ = 0;
  const std::function<void()>* task_ = nullptr;  // that the running fiber has left for the first
  bool work_is_out_ = false;
  std::exception_ptr failure_;  // ends every fiber at its next call
};

double seconds_aside() {
  return current_scheduler != nullptr ? current_scheduler->seconds_aside() : 0;
}

}  // namespace

void GatheredCall::call(const Request& request) const {
  if (request.count == 0) return;
  if (Scheduler* scheduler = Scheduler::here()) return scheduler->wait_for(*this, request);
  on_own_stack([&] { serve({&request, 1}); });
}

void on_own_stack(const std::function<void()>& work) {
  if (current_scheduler == nullptr) return work();
  std::exception_ptr failure;
  current_scheduler->run_outside([&] {
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

void run_gathering(int threads, const std::function<void()>& loop) {
  std::atomic<std::size_t> begun = 0;
  run_workers(threads, [&](int /*worker*/) { Scheduler(loop, begun, std::max(threads, 1)).run(); });
}

void gathering_for(int threads, std::uint64_t count,
                   const std::function<void(std::uint64_t)>& work) {
  IndexDealer dealer(count, work);
  run_gathering(dealer.useful_threads(threads), [&] { dealer.work_on(); });
}

WorkClock::WorkClock() : aside_at_start_(seconds_aside()) {}

double WorkClock::seconds() const {
  return std::max(stopwatch_.seconds() - (seconds_aside() - aside_at_start_), 0.0);
}

}  // namespace drop7
