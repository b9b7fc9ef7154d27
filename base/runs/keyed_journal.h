// Finished pieces of work, each under a key. The file is a header line of JSON, and then a line for
// each piece: eight digits of a SHA-256, a space, the key, a tab and the value. A torn or damaged
// line is passed over, so its work counts as not done. Every failure is a UserError.
#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/files/file.h"
#include "base/runtime/progress.h"
#include "base/text/document.h"

namespace drop7 {

// Visits the sound entries in the order that they were written, and returns the header.
using VisitEntry = std::function<void(const std::string& key, std::string_view value)>;
Node read_journal_entries(const fs::path& file, const VisitEntry& visit);

// Only the keys are held in memory. Any thread may look up and add entries.
class KeyedJournal {
 public:
  // Takes up the file if it is there. With an empty path, nothing is kept.
  explicit KeyedJournal(fs::path file = {});

  // Makes the file now, with these members in its header, unless it is there. Otherwise the first
  // entry makes it.
  void create(const Node& about = Node::table());
  bool is_empty() const { return earlier_.empty() && !has_grown_; }

  // Both see what the file held when it was taken up. Of two entries with one key, the later holds.
  bool has(const std::string& key) const { return earlier_.contains(key); }
  std::optional<std::string> find(const std::string& key) const;

  // Each is one line, and the key has no tab. The entry then survives the process. The disk is
  // synced about once a second, and by sync().
  void add(std::string_view key, std::string_view value);
  void sync();

  // Figures that are worked out once, however often the run stops. The key names all that they
  // depend on within the run. Throws Interrupted at the host's stop.
  std::vector<double> once(const std::string& key,
                           const std::function<std::vector<double>()>& work_out);

  // Leaves the file as it was taken up.
  void drop_new_entries();

 private:
  struct Place {
    std::uint64_t offset;
    std::size_t size;
  };

  const fs::path file_;
  std::unordered_map<std::string, Place> earlier_;
  std::uint64_t earlier_bytes_ = 0;
  std::optional<InputFile> input_;
  std::optional<AppendFile> output_;
  bool has_grown_ = false;
  std::mutex mutex_;
  Stopwatch since_sync_;
};

// For values that to_hex() has written, which read back exactly.

std::string bytes_in_hex(std::string_view hex);
template <class Number>
std::vector<Number> numbers_in_hex(std::string_view hex) {
  const std::string bytes = bytes_in_hex(hex);
  std::vector<Number> numbers(bytes.size() / sizeof(Number));
  MemorySource(bytes_of(bytes), {}).read_exactly(std::as_writable_bytes(std::span(numbers)));
  return numbers;
}

}  // namespace drop7
