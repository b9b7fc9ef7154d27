#include "train/tables/settings.h"

namespace drop7 {
namespace {

// The windows leave out the top of the board, which is nearly always empty.
constexpr const char* kSmallLayout =
    "rows+levels=0-4,cols,win23+levels=0-3,win32+levels=0-3,heights4+phase,heights4+risen+phase,"
    "shape=ddd+phase,shape=ppp+phase,bias+phase+fill=occ:12:16:20:24:28:32:36,mirror";

// These learn slowly, or take much memory.
constexpr const char* kFurtherFamilies =
    ",rows+risen+levels=0-4,cols+risen,shape=h/x/x/x+levels=0-3+phase+fill=occ:15:20:25:31";

}  // namespace

// The tables start near the mean of a strong teacher's values.
TableTraining taught_recipe(std::optional<double> thread_seconds) {
  constexpr double kShortRun = 300;
  const bool is_short = thread_seconds && *thread_seconds < kShortRun;
  return {
      .layout = std::string(kSmallLayout) + (is_short ? "" : kFurtherFamilies) + ",output=sigmoid",
      .optimistic_rises = 30,
      .decay_share = 0.5};
}

// Self-play's values stay far below a teacher's, and a sigmoid slowed it down.
TableTraining self_play_recipe() {
  return {.layout = kSmallLayout, .optimistic_rises = 12, .reveal_samples = 3, .decay_share = 0.3};
}

}  // namespace drop7
