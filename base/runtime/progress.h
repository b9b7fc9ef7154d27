#pragma once

// Progress and notes, on standard error.

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>

namespace drop7 {

class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// Writes one line, clear of any meter. Thread-safe.
void note(std::string_view line);

// On a terminal, one line that is redrawn with the time left; when redirected, a plain line now and
// then. Work that ends within a moment shows nothing. Thread-safe.
class ProgressMeter {
 public:
  // Like ("Playing", 512, "games"). `done` is what an earlier run finished. With no unit, only a
  // percentage is shown.
  ProgressMeter(std::string label, std::uint64_t total, std::string unit, std::uint64_t done = 0);
  ~ProgressMeter();

  void advance(std::uint64_t count = 1);
  // `detail` follows the count.
  void update(std::uint64_t done, std::string_view detail = {});
  // For uneven work: how much is left, as a multiple of what this run has done.
  void estimate_left(double multiple);

 private:
  void show_if_due();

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
  double multiple_left_ = 0;  // 0 if all units count alike
};

}  // namespace drop7
