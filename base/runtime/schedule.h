// How work that ran on one thread would fill many.
#pragma once

#include <vector>

#include "base/runtime/progress.h"

namespace drop7 {

// While it lives, times the parallel sections that this thread begins, and each task in them.
class ScheduleRecorder {
 public:
  ScheduleRecorder();
  ScheduleRecorder(const ScheduleRecorder&) = delete;
  ScheduleRecorder& operator=(const ScheduleRecorder&) = delete;
  ~ScheduleRecorder();

  // Both do nothing without a recorder, or within another section.
  struct Section {
    Section();
    Section(const Section&) = delete;
    Section& operator=(const Section&) = delete;
    ~Section();
  };
  static void end_task();

  struct Schedule {
    double seconds = 0;
    std::vector<std::vector<double>> sections{};  // the seconds of each task, in order

    double serial_seconds() const;
    // If each task goes to the first thread that is free, and each section costs `barrier` more.
    double seconds_on(int threads, double barrier) const;
  };
  Schedule so_far() const { return {since_start_.seconds(), sections_}; }

 private:
  Stopwatch since_start_;
  Stopwatch since_task_;
  std::vector<std::vector<double>> sections_;
  int depth_ = 0;
};

}  // namespace drop7
