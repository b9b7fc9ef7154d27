#include "base/runtime/schedule.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace drop7 {
namespace {

thread_local ScheduleRecorder* recorder = nullptr;

}  // namespace

ScheduleRecorder::ScheduleRecorder() { recorder = this; }
ScheduleRecorder::~ScheduleRecorder() { recorder = nullptr; }

ScheduleRecorder::Section::Section() {
  if (recorder == nullptr || recorder->depth_++ != 0) return;
  recorder->sections_.emplace_back();
  recorder->since_task_ = {};
}

ScheduleRecorder::Section::~Section() {
  if (recorder != nullptr) --recorder->depth_;
}

void ScheduleRecorder::end_task() {
  if (recorder == nullptr || recorder->depth_ != 1) return;
  recorder->sections_.back().push_back(recorder->since_task_.seconds());
  recorder->since_task_ = {};
}

double ScheduleRecorder::Schedule::serial_seconds() const {
  double in_tasks = 0;
  for (const std::vector<double>& tasks : sections)
    in_tasks = std::accumulate(tasks.begin(), tasks.end(), in_tasks);
  return seconds - in_tasks;
}

double ScheduleRecorder::Schedule::seconds_on(int threads, double barrier) const {
  double total = serial_seconds();
  for (const std::vector<double>& tasks : sections) {
    std::vector<double> busy(threads);
    for (const double task : tasks) *std::ranges::min_element(busy) += task;
    total += std::ranges::max(busy) + barrier;
  }
  return total;
}

}  // namespace drop7
