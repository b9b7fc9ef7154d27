#pragma once

// Files whose every read and write is checked. Each failure is a UserError that names the file.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "base/files/path.h"
#include "base/files/stream.h"

namespace drop7 {

// An open file descriptor, closed with its owner.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }

  // Locks the file until it is closed. Some file systems cannot.
  enum Locking : std::uint8_t { kLocked, kHeldByAnother, kCannotLock };
  Locking try_lock() const;
  // Whether `path` still names this file.
  bool is_at(const fs::path& path) const;

 private:
  int number_;
};

// Throws "cannot ACTION PATH: " and what errno says.
[[noreturn]] void throw_file_error(std::string_view action, const fs::path& path);

// Buffered, so small reads are cheap. Takes pipes too.
class InputFile final : public ByteSource {
 public:
  explicit InputFile(const fs::path& path);

  std::size_t read_some(std::span<std::byte> buffer) override;
  std::string name() const override { return path_.string(); }

  // Whether the unread bytes begin with `prefix`. Consumes nothing.
  bool starts_with(std::string_view prefix);
  // Fills `buffer` from that place, or returns false if the file ends first. Thread-safe.
  bool read_at(std::uint64_t offset, std::span<std::byte> buffer) const;
  std::uint64_t size() const { return size_; }  // 0 for a pipe
  int descriptor() const { return descriptor_.get(); }

 private:
  std::size_t read_once(void* buffer, std::size_t size);
  bool read_ahead();

  fs::path path_;
  Descriptor descriptor_;
  std::uint64_t size_ = 0;
  std::string ahead_;
  std::size_t consumed_ = 0;  // of ahead_
};

constexpr std::size_t kLargestWholeFile = std::size_t{1} << 30;

// A whole file as it is, refused if over `limit` bytes. For typed files see base/text/text.h.
std::string read_file(const fs::path& path, std::size_t limit = kLargestWholeFile);

// Whether anything has this name, even a link that leads nowhere.
bool is_there(const fs::path& path);

// A name that was free when some work began, and that the work means to write. While this lives,
// this process replaces nothing that someone else has put there meanwhile, whichever of the writers
// below it uses. A file that finds the name taken is kept beside it, as NAME-2.EXT, and its writer
// throws a UserError that says so. Once written, the file is the work's own, to replace at will.
class ReservedName {
 public:
  // `before_writing` is called as the name is about to become the work's own.
  explicit ReservedName(const fs::path& path, std::function<void()> before_writing = {});
  ReservedName(ReservedName&&) = delete;
  ~ReservedName();

 private:
  fs::path key_;
};

// Writes a new file beside `path`; commit() syncs it, renames it and syncs the folder. Until then
// `path` is untouched, and without it the new file is removed. Buffered.
class AtomicFile final : public ByteSink {
 public:
  explicit AtomicFile(const fs::path& path);
  AtomicFile(AtomicFile&&) = delete;
  ~AtomicFile() override;

  void write_bytes(Bytes bytes) override;
  // Overwrites bytes already written, such as a header that holds a digest.
  void write_at(std::uint64_t offset, Bytes bytes);
  std::uint64_t size() const { return size_; }
  void commit();

  // For a file that is only scratch space: passes on all that was written.
  void copy_to(ByteSink& sink);

 private:
  void flush();

  fs::path path_;
  fs::path partial_;
  Descriptor descriptor_;
  std::string buffer_;
  std::uint64_t size_ = 0;
};

// A whole file, atomically.
void write_file(const fs::path& path, std::string_view contents);

// For a file that a person may have edited: false, with nothing written, if one is there with other
// contents.
bool write_unless_different(const fs::path& path, std::string_view contents);

// Begins the name of each hidden file of ours.
constexpr std::string_view kHiddenPrefix = ".drop7-";

// Whether `path` is what an AtomicFile leaves behind when its process is killed.
bool is_partial_file(const fs::path& path);

// A log that only grows, created if missing. A record that fails to be written is taken back.
// A killed writer can leave half a record, so readers of lines ignore a last one with no newline.
class AppendFile {
 public:
  explicit AppendFile(const fs::path& path);

  // On return the record survives the process; after sync(), a power cut too.
  void append(std::string_view record) { write_at(size_, record); }
  // The same at any place, to mend a damaged record.
  void write_at(std::uint64_t offset, std::string_view record);
  void sync();
  // Keeps only the first `size` bytes.
  void truncate(std::uint64_t size);
  // Syncs it, and gives it another name on the same file system.
  void move_to(const fs::path& path);
  std::uint64_t size() const { return size_; }

 private:
  fs::path path_;
  Descriptor descriptor_;
  std::uint64_t size_ = 0;
};

// Creates the folder if need be, and proves that a file can be written in it.
void prepare_output_folder(const fs::path& folder);
// The same for the folder that holds `path`, which must not itself be a folder.
void prepare_output_file(const fs::path& path);

}  // namespace drop7
