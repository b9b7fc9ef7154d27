#include "base/runtime/interrupt.h"

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>

namespace drop7 {
namespace {

// `timeout` and job launchers send one request as two signals, to the process and to its group.
constexpr std::int64_t kSameRequestMilliseconds = 500;

std::atomic<int> caught_signal = 0;
std::atomic<std::int64_t> caught_at = 0;

void on_signal(int number) {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  const std::int64_t now = time.tv_sec * 1000 + time.tv_nsec / 1'000'000;
  std::int64_t first = 0;
  if (caught_at.compare_exchange_strong(first, now)) {
    caught_signal = number;
  } else if (now - first > kSameRequestMilliseconds) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
}

// Unlike SIG_IGN, a handler is not inherited by the programs that we start.
void do_nothing(int) {}

void handle(int number, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(number, &action, nullptr);
}

}  // namespace

void catch_interrupts() {
  handle(SIGINT, on_signal);
  handle(SIGTERM, on_signal);
}

int interrupt_signal() { return caught_signal.load(std::memory_order_relaxed); }

bool interrupt_requested() { return interrupt_signal() != 0; }

void report_failed_writes() {
  handle(SIGPIPE, do_nothing);
  handle(SIGXFSZ, do_nothing);
}

}  // namespace drop7
