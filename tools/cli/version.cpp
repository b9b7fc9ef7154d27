#include "tools/cli/version.h"

#include <fmt/format.h>
#include <hwy/targets.h>

#include "drop7/version.h"

namespace drop7 {

std::string version_text() {
  return fmt::format("{} (vector target {})", program_version(),
                     hwy::TargetName(hwy::SupportedAndGeneratedTargets().front()));
}

}  // namespace drop7
