#include "tools/cli/version.h"

#include <fmt/format.h>
#include <hwy/targets.h>

namespace drop7 {

std::string version_text() {
  return fmt::format("{} (vector target {})", DROP7_VERSION,
                     hwy::TargetName(hwy::SupportedAndGeneratedTargets().front()));
}

}  // namespace drop7
