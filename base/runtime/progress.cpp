#include "base/runtime/progress.h"

#include <algorithm>

namespace drop7 {
namespace {

constexpr double kReportSeconds = 0.25;

}  // namespace

void note(std::string_view line) {
  if (ProgressSink* sink = current_host().sink) sink->note(line);
}

ProgressMeter::ProgressMeter(std::string label, std::uint64_t total, std::string unit,
                             std::uint64_t done)
    : label_(std::move(label)),
      unit_(std::move(unit)),
      total_(total),
      done_at_start_(done),
      done_(done),
      due_seconds_(kReportSeconds) {}

ProgressMeter::~ProgressMeter() {
  if (sink_ != nullptr) sink_->progress_ended();
}

void ProgressMeter::advance(std::uint64_t count) {
  const std::lock_guard lock(mutex_);
  done_ += count;
  done_seconds_ = stopwatch_.seconds();
  show_if_due();
}

void ProgressMeter::update(std::uint64_t done, std::string_view detail) {
  const std::lock_guard lock(mutex_);
  if (done != done_) done_seconds_ = stopwatch_.seconds();
  done_ = done;
  detail_ = detail;
  show_if_due();
}

void ProgressMeter::estimate_left(double multiple) {
  const std::lock_guard lock(mutex_);
  multiple_left_ = multiple;
}

void ProgressMeter::show_if_due() {
  const double seconds = stopwatch_.seconds();
  if (sink_ == nullptr || seconds < due_seconds_) return;
  due_seconds_ = seconds + kReportSeconds;

  Progress progress{label_, std::min(done_, total_), total_, unit_, detail_, seconds};
  if (done_ > done_at_start_ && done_ < total_) {
    const double multiple =
        multiple_left_.value_or(static_cast<double>(total_ - done_) / (done_ - done_at_start_));
    // Work that is reported seldom must not seem to slow down between reports.
    const double left = done_seconds_ * multiple - (seconds - done_seconds_);
    if (left > 0) progress.seconds_left = left;
  }
  sink_->progress(progress);
}

}  // namespace drop7
