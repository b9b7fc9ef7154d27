#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <thread>

#include "base/files/path.h"
#include "base/runtime/host.h"
#include "train/run_loop.h"

namespace drop7 {

constexpr std::string_view kStopFileName = "STOP";

// Looks for the host's stop, a STOP file and the memory limit on a thread of its own, so that the
// training threads need only read a flag.
class StopWatcher {
 public:
  // `on_tick` is called on that thread, some fifty times a second, and must not throw.
  StopWatcher(const TrainingJob& job, std::function<void()> on_tick);

  // What was seen first. Cheap and thread-safe.
  std::optional<StopReason> seen() const {
    const StopReason reason = seen_.load(std::memory_order_relaxed);
    return reason == kNothing ? std::nullopt : std::optional(reason);
  }
  // The same, after looking afresh.
  std::optional<StopReason> look();
  // Whether so much more fits under the memory limit. If not, that is a reason to stop.
  bool may_allocate(std::uint64_t bytes);

 private:
  static constexpr StopReason kNothing = StopReason::kMoves;  // which is never seen from here

  void watch(const std::stop_token& ending);

  const std::stop_token stop_ = current_host().stop;
  const fs::path stop_file_;
  const std::uint64_t memory_limit_;
  const std::function<void()> on_tick_;
  std::atomic<StopReason> seen_ = kNothing;
  std::jthread thread_;
};

}  // namespace drop7
