#include "train/tables/settings.h"

namespace drop7 {

std::string layout_for_time(std::optional<double> thread_seconds, bool is_taught) {
  (void)thread_seconds;
  (void)is_taught;
  return "base";
}

}  // namespace drop7
