#include "train/value/timed_plan.h"

namespace drop7 {

ValueSettings settings_for_time(double seconds, int threads) {
  const double core_hours = seconds * threads / 3600;
  ValueSettings settings{.search_share = 0.3};
  settings.width = core_hours < 2 ? 128 : 256;
  settings.pairs = 32;
  return settings;
}

}  // namespace drop7
