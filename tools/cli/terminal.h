#pragma once

#include <mutex>

#include "base/runtime/host.h"
#include "base/runtime/progress.h"

namespace drop7 {

// Notes and progress on standard error. On a terminal, progress is one line that is redrawn; when
// redirected, it is a plain line now and then.
class TerminalSink final : public ProgressSink {
 public:
  void note(std::string_view line) override;
  void progress(const Progress& progress) override;
  void progress_ended() override;

 private:
  void overwrite(std::string_view text, bool is_meter);

  std::mutex mutex_;
  bool meter_showing_ = false;
  Stopwatch since_plain_line_;
};

}  // namespace drop7
