// How each kind of long work speeds up with threads: measured, and predicted for 32.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace drop7 {

constexpr int kPredictedThreads = 32;

struct Scaling {
  std::string name;
  std::vector<std::pair<int, double>> speedups{};  // by threads, against one
  double serial_share = 0;                         // of the time on one thread
  double barriers_per_second = 0;                  // of that time
  // Efficiencies at kPredictedThreads. The first is from the tasks' times and the barriers alone.
  // The second adds what sharing memory was seen to cost on the most threads here.
  double by_schedule = 0;
  double predicted = 0;
};

// On 1, 2, 4 and so on up to `most_threads`. Each figure is the median of `repeats`.
void measure_scaling(int most_threads, int repeats,
                     const std::function<void(const Scaling&)>& report);

}  // namespace drop7
