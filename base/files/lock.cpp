#include "base/files/lock.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "base/files/sha256.h"
#include "drop7/error.h"

namespace drop7 {
namespace {

void clear_partial_files(const fs::path& folder) {
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
    if (!is_partial_file(entry.path())) continue;
    // Whoever is writing one holds its lock.
    const Descriptor partial(::open(entry.path().c_str(), O_WRONLY | O_CLOEXEC));
    if (partial.try_lock() == Descriptor::kLocked) ::unlink(entry.path().c_str());
  }
}

}  // namespace

OutputLock::OutputLock(const fs::path& file, const std::string& taken, bool reserves)
    : path_(file.parent_path() /
            fmt::format("{}{}.lock", kHiddenPrefix,
                        sha256_of(bytes_of(file.filename().string())).substr(0, 16))) {
  do {
    descriptor_ = Descriptor(::open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
    if (descriptor_.get() < 0) throw_file_error("lock", path_);
    if (descriptor_.try_lock() == Descriptor::kHeldByAnother) throw UserError(taken);
  } while (!descriptor_.is_at(path_));  // its last holder removed it meanwhile
  if (reserves) reserved_.emplace(file);
}

OutputLock::~OutputLock() { ::unlink(path_.c_str()); }

OutputLock lock_new_file(const fs::path& file, bool overwrite) {
  prepare_output_file(file);
  clear_partial_files(fs::absolute(file).parent_path());
  if (!overwrite && is_there(file))
    throw UserError(file.string() +
                    " already exists: add --overwrite (or --force), or choose another --out");
  return {file, "another run is writing " + file.string(), !overwrite};
}

OutputLock lock_folder(const fs::path& folder) {
  prepare_output_folder(folder);
  clear_partial_files(folder);
  return {folder / "", "another run is using the folder " + folder.string()};
}

}  // namespace drop7
