#include "base/files/lock.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <thread>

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

fs::path lock_file_of(const fs::path& file) {
  return file.parent_path() /
         fmt::format("{}{}.lock", kHiddenPrefix,
                     sha256_of(bytes_of(file.filename().string())).substr(0, 16));
}

// An onlooker holds the lock for an instant, so a second try follows a short wait.
bool is_held_by_another(const Descriptor& lock) {
  if (lock.try_lock() != Descriptor::kHeldByAnother) return false;
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  return lock.try_lock() == Descriptor::kHeldByAnother;
}

}  // namespace

OutputLock::OutputLock(const fs::path& file, const std::string& taken, bool reserves)
    : path_(lock_file_of(file)) {
  do {
    descriptor_ = Descriptor(::open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
    if (descriptor_.get() < 0) throw_file_error("lock", path_);
    if (is_held_by_another(descriptor_)) throw UserError(taken);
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

FolderLock look_at_lock(const fs::path& folder) {
  const Descriptor lock(
      ::open(lock_file_of(folder / "").c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  if (lock.get() < 0) return FolderLock::kNone;
  // Where the file system has no locks, a run that is going cannot be told from a killed one.
  return ::flock(lock.get(), LOCK_SH | LOCK_NB) == 0 ? FolderLock::kAbandoned : FolderLock::kHeld;
}

}  // namespace drop7
