#include "train/value/settings.h"

#include <algorithm>

namespace drop7 {

std::vector<std::string> target_names() { return {"played", "search", "expanded"}; }

float ValueSettings::rate_at(double share_spent, double steps_learned) const {
  const double left = std::clamp((1 - share_spent) / decay_share, 0.0, 1.0);
  const double warmth = std::clamp(steps_learned / 100, 0.0, 1.0);
  return static_cast<float>(learning_rate * warmth * (0.02 + 0.98 * left));
}

// Width 192 is ahead of 128 after twenty minutes of one core. The wider shapes follow the stages
// behind the built-in network, which took twelve hours.
ValueSettings settings_for_time(double seconds, int threads) {
  const double core_hours = seconds * threads / 3600;
  if (core_hours < 2) {
    const bool is_short = core_hours < 0.25;
    return {.width = is_short ? 128 : 192,
            .pairs = is_short ? 32 : 48,
            .inputs = {"popping"},
            .batch = core_hours < 0.5 ? 1024 : 2048,
            .pool = 8192,
            .search_share = 0.25};
  }
  const bool is_long = core_hours >= 48;
  return {.width = is_long ? 512 : 256,
          .pairs = 64,
          .inputs = {"popping"},
          .batch = 4096,
          .pool = is_long ? 131072 : 32768,
          .search_share = 0.5};
}

}  // namespace drop7
