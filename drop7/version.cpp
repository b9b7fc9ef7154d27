#include "drop7/version.h"

namespace drop7 {

std::string_view program_version() { return DROP7_VERSION; }

}  // namespace drop7
