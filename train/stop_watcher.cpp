#include "train/stop_watcher.h"

#include <condition_variable>

#include "base/runtime/machine.h"

namespace drop7 {
namespace {

constexpr std::chrono::milliseconds kTick(20);

// The rest is for reaching a clean point and saving.
constexpr double kUsableShareOfMemory = 0.9;

bool fits_address_space(std::uint64_t bytes) {
  constexpr std::uint64_t kRoomToSave = 16 << 20;
  return address_space_left().value_or(UINT64_MAX) >= bytes + kRoomToSave;
}

}  // namespace

StopWatcher::StopWatcher(const TrainingJob& job, std::function<void()> on_tick)
    : stop_file_(job.out / kStopFileName),
      memory_limit_(job.max_memory.value_or(memory_limit())),
      on_tick_(std::move(on_tick)),
      thread_([this](const std::stop_token& ending) { watch(ending); }) {}

std::optional<StopReason> StopWatcher::look() {
  if (seen()) return seen();
  std::error_code unreadable;
  if (stop_.stop_requested()) {
    seen_ = StopReason::kInterrupt;
  } else if (fs::exists(stop_file_, unreadable)) {
    seen_ = StopReason::kStopFile;
  } else if (resident_memory() > kUsableShareOfMemory * memory_limit_ || !fits_address_space(0)) {
    seen_ = StopReason::kMemory;
  }
  return seen();
}

bool StopWatcher::may_allocate(std::uint64_t bytes) {
  if (resident_memory() + bytes <= memory_limit_ && fits_address_space(bytes)) return true;
  if (!seen()) seen_ = StopReason::kMemory;
  return false;
}

void StopWatcher::watch(const std::stop_token& ending) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any wake;
  while (!wake.wait_for(lock, ending, kTick, [&] { return ending.stop_requested(); })) {
    look();
    on_tick_();
  }
}

}  // namespace drop7
