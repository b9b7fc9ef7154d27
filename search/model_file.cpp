#include "search/model_file.h"

#include <string>

#include "base/runtime/progress.h"
#include "drop7/error.h"

namespace drop7 {

std::filesystem::path model_file(const std::filesystem::path& path) {
  if (std::error_code unreadable; !std::filesystem::is_directory(path, unreadable)) return path;
  for (const char* name : {"best.d7n", "best.d7t", "final.d7n", "final.d7t", "weights.txt"}) {
    if (!std::filesystem::exists(path / name)) continue;
    note("Using " + (path / name).string());
    return path / name;
  }
  throw UserError(path.string() + " is a folder, and holds no frozen or final model");
}

}  // namespace drop7
