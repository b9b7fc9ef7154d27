#include "search/model_file.h"

#include "base/runtime/progress.h"
#include "drop7/error.h"

namespace drop7 {

fs::path model_file(const fs::path& path) {
  if (std::error_code unreadable; !fs::is_directory(path, unreadable)) return path;
  for (const char* name : {"best.d7n", "best.d7t", "final.d7n", "final.d7t", "weights.txt"}) {
    if (!fs::exists(path / name)) continue;
    note("Using " + (path / name).string());
    return path / name;
  }
  throw UserError(path.string() + " is a folder, and holds no frozen or final model");
}

}  // namespace drop7
