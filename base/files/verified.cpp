#include "base/files/verified.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <chrono>
#include <cstdlib>

#include "base/files/file.h"
#include "drop7/error.h"

namespace drop7 {
namespace {

using namespace std::chrono_literals;

// Below this, verifying takes about as long as starting a program.
constexpr off_t kLeastRemembered = 8 << 20;

struct stat status_of(const fs::path& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) throw_file_error("open", path);
  return status;
}

// A write in the same tick of the file system's clock as the last would leave the stamp as it is.
bool has_settled(const struct stat& status) {
  const auto changed = std::chrono::seconds(status.st_ctim.tv_sec) +
                       std::chrono::nanoseconds(status.st_ctim.tv_nsec);
  const auto tick = status.st_ctim.tv_nsec == 0 ? 2000ms : 20ms;
  return std::chrono::system_clock::now().time_since_epoch() > changed + tick;
}

fs::path cache_folder() {
  if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache != '\0')
    return cache;
  const char* home = std::getenv("HOME");
  return fs::path(home != nullptr ? home : "") / ".cache";
}

}  // namespace

std::string file_stamp(const fs::path& path) {
  const struct stat status = status_of(path);
  return fmt::format("{} {} {} {}.{} {}.{}", status.st_dev, status.st_ino, status.st_size,
                     status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

VerifiedFile::VerifiedFile(fs::path path) : path_(std::move(path)), stamp_(file_stamp(path_)) {
  const struct stat status = status_of(path_);
  if (status.st_size >= kLeastRemembered && has_settled(status) && cache_folder().is_absolute())
    note_ =
        cache_folder() / "drop7/verified-1" / fmt::format("{}-{}", status.st_dev, status.st_ino);
}

std::string VerifiedFile::sha256() const {
  constexpr std::size_t kDigits = 64;
  try {
    const std::string text = note_.empty() ? "" : read_file(note_, 1024);
    return text.size() > kDigits && text.substr(kDigits) == ' ' + stamp_ ? text.substr(0, kDigits)
                                                                         : "";
  } catch (const UserError&) {
    return {};
  }
}

void VerifiedFile::remember(const std::string& sha256) const {
  try {
    if (note_.empty() || !is_unchanged()) return;
    prepare_output_file(note_);
    write_file(note_, sha256 + ' ' + stamp_);
  } catch (const UserError&) {
    // It is verified again the next time.
  }
}

}  // namespace drop7
