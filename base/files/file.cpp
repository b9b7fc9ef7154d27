#include "base/files/file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <map>
#include <mutex>

#include "drop7/error.h"

namespace drop7 {
namespace {

constexpr std::size_t kBufferBytes = std::size_t{1} << 16;

constexpr std::string_view kPartialSuffix = ".partial";

Descriptor open_or_throw(const fs::path& path, int flags, std::string_view action) {
  Descriptor descriptor(::open(path.c_str(), flags | O_CLOEXEC, 0666));
  if (descriptor.get() < 0) throw_file_error(action, path);
  return descriptor;
}

void write_all(const Descriptor& file, std::uint64_t offset, Bytes bytes, const fs::path& path) {
  while (!bytes.empty()) {
    const ssize_t size = ::pwrite(file.get(), bytes.data(), bytes.size(), offset);
    if (size < 0 && errno == EINTR) continue;
    if (size <= 0) throw_file_error("write", path);
    bytes = bytes.subspan(size);
    offset += size;
  }
}

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

void sync_folder_of(const fs::path& path) {
  const Descriptor folder = open_or_throw(folder_of(path), O_RDONLY | O_DIRECTORY, "sync");
  // Some network file systems cannot sync a folder at all.
  if (::fsync(folder.get()) != 0 && errno != EINVAL) throw_file_error("sync", path);
}

// Returns no descriptor, with errno set, if it fails.
Descriptor create_partial(const fs::path& folder, fs::path& partial) {
  static std::atomic<unsigned> counter = 0;
  while (true) {
    partial =
        folder / fmt::format("{}{}-{}{}", kHiddenPrefix, ::getpid(), counter++, kPartialSuffix);
    Descriptor file(::open(partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (file.get() < 0 && errno != EEXIST) return file;
    // The lock tells a run that clears the folder that this is no leftover.
    if (file.get() >= 0 && file.try_lock() != Descriptor::kHeldByAnother && file.is_at(partial))
      return file;
  }
}

// The reserved names that have not been written yet.
std::map<fs::path, std::function<void()>> reservations;
std::mutex reservations_mutex;

// Alike for every spelling of the path. The file itself is not followed if it is a link.
fs::path reservation_key(const fs::path& path) {
  std::error_code unreadable;
  return fs::weakly_canonical(fs::absolute(folder_of(path)), unreadable) / path.filename();
}

bool is_reserved(const fs::path& path) {
  const std::lock_guard lock(reservations_mutex);
  return reservations.contains(reservation_key(path));
}

// Ends the reservation of a name that is still free. False if there is none, or the name is taken.
bool redeem(const fs::path& path) {
  std::unique_lock lock(reservations_mutex);
  if (is_there(path)) return false;
  const auto reserved = reservations.extract(reservation_key(path));
  lock.unlock();
  if (reserved && reserved.mapped()) reserved.mapped()();
  return !reserved.empty();
}

bool rename_if_free(const fs::path& from, const fs::path& to) {
  if (::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return true;
  if (is_there(to)) return false;
  // NFS does not take that flag.
  if (::rename(from.c_str(), to.c_str()) != 0) throw_file_error("write", to);
  return true;
}

// Gives a whole, synced file its name.
void put_in_place(const fs::path& whole, const fs::path& path) {
  if (!is_reserved(path)) {
    if (::rename(whole.c_str(), path.c_str()) != 0) throw_file_error("write", path);
    return sync_folder_of(path);
  }
  if (redeem(path) && rename_if_free(whole, path)) return sync_folder_of(path);
  const std::string name = path.filename();
  const std::size_t ending = std::min(name.find('.', 1), name.size());
  for (int number = 2;; ++number) {
    const fs::path beside = path.parent_path() / fmt::format("{}-{}{}", name.substr(0, ending),
                                                             number, name.substr(ending));
    if (!rename_if_free(whole, beside)) continue;
    sync_folder_of(beside);
    throw UserError(fmt::format(
        "{} appeared while this ran, and is left as it is; what would have gone there is in {}",
        path.string(), beside.string()));
  }
}

Descriptor open_log(const fs::path& path) {
  const int if_new = is_reserved(path) ? O_EXCL : 0;
  redeem(path);
  return open_or_throw(path, O_WRONLY | O_CREAT | if_new, "write");
}

// A rename would replace a link or a device, so the first is followed and the second refused.
fs::path replaceable_file(const fs::path& path) {
  std::error_code error;
  const auto status = fs::status(path, error);
  if (!fs::exists(status) || is_reserved(path)) return path;
  if (!fs::is_regular_file(status)) {
    throw UserError(fmt::format("cannot write {}: it is not an ordinary file", path.string()));
  }
  return fs::is_symlink(path, error) ? fs::canonical(path) : path;
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

Descriptor::Locking Descriptor::try_lock() const {
  if (::flock(number_, LOCK_EX | LOCK_NB) == 0) return kLocked;
  return errno == EWOULDBLOCK ? kHeldByAnother : kCannotLock;
}

bool Descriptor::is_at(const fs::path& path) const {
  struct stat own {};
  struct stat named {};
  if (::fstat(number_, &own) != 0) throw_file_error("read", path);
  return ::stat(path.c_str(), &named) == 0 && own.st_ino == named.st_ino;
}

void throw_file_error(std::string_view action, const fs::path& path) {
  const std::string cause = std::generic_category().message(errno);
  throw UserError(fmt::format("cannot {} {}: {}", action, path.string(), cause));
}

InputFile::InputFile(const fs::path& path)
    : path_(path), descriptor_(open_or_throw(path, O_RDONLY, "read")) {
  struct stat status {};
  if (::fstat(descriptor(), &status) != 0) throw_file_error("read", path);
  if (S_ISDIR(status.st_mode)) throw UserError(path.string() + " is a folder, not a file");
  if (S_ISREG(status.st_mode)) size_ = status.st_size;
}

std::size_t InputFile::read_once(void* buffer, std::size_t size) {
  while (true) {
    const ssize_t got = ::read(descriptor(), buffer, size);
    if (got >= 0) return got;
    if (errno != EINTR) throw_file_error("read", path_);
  }
}

bool InputFile::read_ahead() {
  ahead_.erase(0, std::exchange(consumed_, 0));
  const std::size_t kept = ahead_.size();
  ahead_.resize(kept + kBufferBytes);
  ahead_.resize(kept + read_once(ahead_.data() + kept, kBufferBytes));
  return ahead_.size() > kept;
}

std::size_t InputFile::read_some(std::span<std::byte> buffer) {
  std::size_t done = 0;
  while (done < buffer.size()) {
    const std::size_t wanted = buffer.size() - done;
    if (consumed_ < ahead_.size()) {
      const std::size_t size = std::min(wanted, ahead_.size() - consumed_);
      std::memcpy(buffer.data() + done, ahead_.data() + consumed_, size);
      consumed_ += size;
      done += size;
    } else if (wanted >= kBufferBytes) {
      const std::size_t size = read_once(buffer.data() + done, wanted);
      if (size == 0) break;
      done += size;
    } else if (!read_ahead()) {
      break;
    }
  }
  return done;
}

bool InputFile::starts_with(std::string_view prefix) {
  while (ahead_.size() - consumed_ < prefix.size()) {
    if (!read_ahead()) return false;
  }
  return std::string_view(ahead_).substr(consumed_).starts_with(prefix);
}

bool InputFile::read_at(std::uint64_t offset, std::span<std::byte> buffer) const {
  const ssize_t size = ::pread(descriptor(), buffer.data(), buffer.size(), offset);
  if (size < 0) throw_file_error("read", path_);
  return std::cmp_equal(size, buffer.size());
}

std::string read_file(const fs::path& path, std::size_t limit) {
  InputFile file(path);
  if (file.size() > limit) {
    throw UserError(fmt::format("{} is too large: the limit is {} bytes", file.name(), limit));
  }
  return file.read_rest(limit);
}

bool is_there(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(fs::symlink_status(path, unreadable));
}

ReservedName::ReservedName(const fs::path& path, std::function<void()> before_writing)
    : key_(reservation_key(path)) {
  const std::lock_guard lock(reservations_mutex);
  reservations[key_] = std::move(before_writing);
}

ReservedName::~ReservedName() {
  const std::lock_guard lock(reservations_mutex);
  reservations.erase(key_);
}

AtomicFile::AtomicFile(const fs::path& path)
    : path_(replaceable_file(path)), descriptor_(create_partial(folder_of(path_), partial_)) {
  if (descriptor_.get() < 0) throw_file_error("write", path);
}

AtomicFile::~AtomicFile() {
  if (!partial_.empty()) ::unlink(partial_.c_str());
}

void AtomicFile::flush() {
  write_all(descriptor_, size_ - buffer_.size(), bytes_of(buffer_), path_);
  buffer_.clear();
}

void AtomicFile::write_bytes(Bytes bytes) {
  if (buffer_.size() + bytes.size() > kBufferBytes) flush();
  if (bytes.size() >= kBufferBytes) {
    write_all(descriptor_, size_, bytes, path_);
    // Only a hint, so that the disk works while the rest is prepared; commit() reports any failure.
    ::sync_file_range(descriptor_.get(), size_, bytes.size(), SYNC_FILE_RANGE_WRITE);
  } else {
    buffer_ += text_of(bytes);
  }
  size_ += bytes.size();
}

void AtomicFile::write_at(std::uint64_t offset, Bytes bytes) {
  flush();
  write_all(descriptor_, offset, bytes, path_);
}

void AtomicFile::copy_to(ByteSink& sink) {
  flush();
  InputFile written(partial_);
  copy_stream(written, sink);
}

void AtomicFile::commit() {
  flush();
  if (::fsync(descriptor_.get()) != 0) throw_file_error("write", path_);
  put_in_place(partial_, path_);
  partial_.clear();
}

void write_file(const fs::path& path, std::string_view contents) {
  AtomicFile file(path);
  file.write_text(contents);
  file.commit();
}

bool write_unless_different(const fs::path& path, std::string_view contents) {
  if (fs::exists(path))
    return fs::file_size(path) == contents.size() && read_file(path) == contents;
  write_file(path, contents);
  return true;
}

bool is_partial_file(const fs::path& path) {
  const std::string name = path.filename().string();
  return name.starts_with(kHiddenPrefix) && name.ends_with(kPartialSuffix);
}

AppendFile::AppendFile(const fs::path& path) : path_(path), descriptor_(open_log(path)) {
  const off_t end = ::lseek(descriptor_.get(), 0, SEEK_END);
  if (end < 0) throw_file_error("write", path);
  size_ = end;
  sync_folder_of(path);
}

void AppendFile::move_to(const fs::path& path) {
  sync();
  put_in_place(path_, replaceable_file(path));
  path_ = path;
}

void AppendFile::write_at(std::uint64_t offset, std::string_view record) {
  try {
    write_all(descriptor_, offset, bytes_of(record), path_);
  } catch (const UserError&) {
    truncate(size_);
    throw;
  }
  size_ = std::max(size_, offset + record.size());
}

void AppendFile::sync() {
  if (::fdatasync(descriptor_.get()) != 0) throw_file_error("write", path_);
}

void AppendFile::truncate(std::uint64_t size) {
  size_ = std::min(size_, size);
  if (::ftruncate(descriptor_.get(), size_) != 0) throw_file_error("write", path_);
}

void prepare_output_folder(const fs::path& folder) {
  redeem(folder);
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) {
    throw UserError(fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
  }
  fs::path partial;
  const Descriptor trial = create_partial(folder, partial);
  if (trial.get() < 0) throw_file_error("write in", folder);
  ::unlink(partial.c_str());
  if (::write(trial.get(), "\n", 1) != 1) throw_file_error("write in", folder);
}

void prepare_output_file(const fs::path& path) {
  prepare_output_folder(folder_of(replaceable_file(path)));
}

}  // namespace drop7
