#include "tools/cli/launch.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "base/runtime/machine.h"
#include "base/runtime/progress.h"

namespace drop7 {

Launch::Launch(int& threads, bool threads_given) {
  const int share =
      std::max(static_cast<int>(std::thread::hardware_concurrency()) / launched_ranks_here(), 1);
  if (!threads_given) threads = std::min(share, threads);
  if (is_first_launched_rank() && default_threads() < share) {
    note(
        fmt::format("This rank is bound to {} of the {} cores that are its share; unless that is "
                    "your allocation, give mpirun --bind-to none",
                    default_threads(), share));
  }
}

}  // namespace drop7
