#include "tools/cli/signals.h"

#include <array>
#include <atomic>
#include <cstdint>
#include <ctime>

#include "base/runtime/host.h"

namespace drop7 {
namespace {

// `timeout` and job launchers send one request as two signals, to the process and to its group.
constexpr std::int64_t kSameRequestMilliseconds = 500;

constexpr std::array kStopSignals = {SIGINT, SIGTERM};
// A batch queue's warnings, and a lost terminal. These may come again, and never force an end.
constexpr std::array kWarningSignals = {SIGUSR1, SIGUSR2, SIGXCPU, SIGHUP};
constexpr std::array kWriteSignals = {SIGPIPE, SIGXFSZ};

std::atomic<std::stop_source*> stop_source = nullptr;
std::atomic<int> first_signal = 0;
bool host_has_sigint = false;
std::atomic<std::int64_t> caught_at = 0;

void on_signal(int number) {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  const std::int64_t now = time.tv_sec * 1000 + time.tv_nsec / 1'000'000;
  std::int64_t first = 0;
  if (caught_at.compare_exchange_strong(first, now)) {
    first_signal = number;
    // Safe in a handler, since nothing hangs a callback on this token.
    stop_source.load()->request_stop();
  } else if (now - first > kSameRequestMilliseconds) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
}

void on_warning(int number) {
  int none = 0;
  first_signal.compare_exchange_strong(none, number);
  stop_source.load()->request_stop();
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

Signals::Signals() : on_outer_stop_(current_host().stop, [this] { stop_.request_stop(); }) {
  host_has_sigint = current_host().stop.stop_possible();
  stop_source = &stop_;
  first_signal = 0;
  caught_at = 0;
  for (const int number : kStopSignals) sigaction(number, nullptr, &before_[number]);
  for (const int number : kWarningSignals) sigaction(number, nullptr, &before_[number]);
  for (const int number : kWriteSignals) {
    sigaction(number, nullptr, &before_[number]);
    handle(number, do_nothing);
  }
}

Signals::~Signals() {
  for (const auto& [number, action] : before_) sigaction(number, &action, nullptr);
}

int Signals::caught() const {
  return first_signal == 0 && host_has_sigint ? SIGINT : first_signal.load();
}

void catch_interrupts() {
  for (const int number : kStopSignals) {
    if (number != SIGINT || !host_has_sigint) handle(number, on_signal);
  }
  for (const int number : kWarningSignals) {
    struct sigaction now {};
    sigaction(number, nullptr, &now);
    if (now.sa_handler != SIG_IGN) handle(number, on_warning);  // nohup still holds
  }
}

int caught_signal() { return first_signal; }

void pass_on_signal(int number) {
  if (number != 0) on_warning(number);
}

bool has_outer_host() { return host_has_sigint; }

}  // namespace drop7
