#include "train/value/timed_plan.h"

namespace drop7 {

// The first plan was measured. The others follow the stages behind the built-in network, which took
// twelve hours of one core.
ValueSettings settings_for_time(double seconds, int threads) {
  const double core_hours = seconds * threads / 3600;
  if (core_hours < 2)
    return {.width = 128, .pairs = 32, .inputs = {"popping"}, .search_share = 0.25};
  const bool is_long = core_hours >= 48;
  return {.width = is_long ? 512 : 256,
          .pairs = 64,
          .inputs = {"popping"},
          .batch = 4096,
          .pool = is_long ? 131072 : 32768,
          .search_share = 0.5};
}

}  // namespace drop7
