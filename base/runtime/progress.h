#pragma once

// Progress and notes, for the sink of the current host (see host.h).

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>

#include "base/runtime/host.h"

namespace drop7 {

class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// One line for a person to read.
void note(std::string_view line);

// For Interrupted, from work that does or does not keep what it has done.
inline const char* interruption_text(bool is_kept) {
  return is_kept ? "interrupted; the same command goes on" : "interrupted; nothing was written";
}

// Reports to the host of the thread that made it, with the time left. Thread-safe.
class ProgressMeter {
 public:
  // Like ("Playing", 512, "games"). `done` is what an earlier run finished. With no unit, only a
  // percentage is shown.
  ProgressMeter(std::string label, std::uint64_t total, std::string unit, std::uint64_t done = 0);
  ~ProgressMeter();

  void advance(std::uint64_t count = 1);
  // `detail` follows the count.
  void update(std::uint64_t done, std::string_view detail = {});
  // For uneven work: how much is left, as a multiple of what this run has done; or 0 while that is
  // not known.
  void estimate_left(double multiple);

 private:
  void show_if_due();

  ProgressSink* const sink_ = current_host().sink;
  std::mutex mutex_;
  Stopwatch stopwatch_;
  std::string label_;
  std::string unit_;
  std::string detail_;
  std::uint64_t total_;
  std::uint64_t done_at_start_;
  std::uint64_t done_;
  double done_seconds_ = 0;  // when done_ last changed
  double due_seconds_;
  std::optional<double> multiple_left_;  // none if all units count alike
};

}  // namespace drop7
