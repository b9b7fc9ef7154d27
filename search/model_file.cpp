#include "search/model_file.h"

#include "base/files/compression.h"
#include "base/runtime/progress.h"
#include "drop7/error.h"

namespace drop7 {

fs::path model_file(const fs::path& path) {
  if (std::error_code unreadable; !fs::is_directory(path, unreadable))
    return path.empty() ? path : stored_path(path);
  for (const char* name : {"best.d7n", "best.d7t", "final.d7n", "final.d7t", "weights.txt"}) {
    fs::path file = stored_path(path / name);
    if (!fs::exists(file)) continue;
    note("Using " + file.string());
    return file;
  }
  throw UserError(path.string() + " is a folder, and holds no frozen or final model");
}

}  // namespace drop7
