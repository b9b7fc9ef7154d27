#include "train/value/settings.h"

#include <algorithm>

namespace drop7 {

std::vector<std::string> target_names() { return {"played", "search", "expanded"}; }

float ValueSettings::rate_at(double share_spent, double steps_learned) const {
  const double left = std::clamp((1 - share_spent) / decay_share, 0.0, 1.0);
  const double warmth = std::clamp(steps_learned / 100, 0.0, 1.0);
  return static_cast<float>(learning_rate * warmth * (0.02 + 0.98 * left));
}

}  // namespace drop7
