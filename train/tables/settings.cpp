#include "train/tables/settings.h"

namespace drop7 {

// The tables start near the mean of a strong teacher's values.
TableTraining taught_recipe(std::optional<double> thread_seconds) {
  constexpr double kShortRun = 300;
  const bool is_short = thread_seconds && *thread_seconds < kShortRun;
  return {.layout = is_short ? "small,output=sigmoid" : "large,output=sigmoid",
          .optimistic_rises = 30,
          .decay_share = 0.5};
}

// Self-play's values stay far below a teacher's, and a sigmoid slowed it down.
TableTraining self_play_recipe() {
  return {.layout = "small", .optimistic_rises = 12, .reveal_samples = 3, .decay_share = 0.3};
}

}  // namespace drop7
