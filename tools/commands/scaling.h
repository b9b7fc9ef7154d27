// How each kind of long work speeds up with threads.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace drop7 {

struct Scaling {
  std::string name;
  std::vector<std::pair<int, double>> speedups{};  // by threads, against one
};

// On 1, 2, 4 and so on up to `most_threads`. Each figure is the median of `repeats`.
void measure_scaling(int most_threads, int repeats,
                     const std::function<void(const Scaling&)>& report);

}  // namespace drop7
