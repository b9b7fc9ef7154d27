// Finished pieces of work as they come, a checksummed line each, after a header line of JSON.
#pragma once

#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "base/files/file.h"
#include "base/runtime/progress.h"
#include "base/text/document.h"

namespace drop7 {

struct JournalReader {
  std::function<void(const Node&)> header;
  std::function<void(std::string_view)> line;
};

// Passes over torn and damaged lines, whose work counts as not done. Returns the bytes up to the
// last newline. Throws UserError.
std::uint64_t read_journal_lines(const fs::path& file, const JournalReader& reader);

class LineJournal {
 public:
  // Begins the file with `header`, or takes it up. Throws UserError.
  LineJournal(const fs::path& file, const Node& header, const JournalReader& reader);
  // The same, for one whose header says only that it has version 1 of that format.
  LineJournal(const fs::path& file, const char* format,
              const std::function<void(std::string_view)>& read_line);

  // The line then survives the process. The disk is synced about once a second, and by sync().
  // Thread-safe.
  void append(std::string_view text);
  void sync() { file_.sync(); }
  // Leaves it as it was taken up.
  void drop_new_lines();

 private:
  const std::uint64_t earlier_bytes_;
  AppendFile file_;
  std::mutex mutex_;
  Stopwatch since_sync_;
};

// For figures that to_hex() has put in a line, exactly.

std::string bytes_in_hex(std::string_view hex);
template <class Number>
std::vector<Number> numbers_in_hex(std::string_view hex) {
  const std::string bytes = bytes_in_hex(hex);
  std::vector<Number> numbers(bytes.size() / sizeof(Number));
  MemorySource(bytes_of(bytes), {}).read_exactly(std::as_writable_bytes(std::span(numbers)));
  return numbers;
}

}  // namespace drop7
