#include "base/runs/line_journal.h"

#include <boost/algorithm/hex.hpp>

#include "base/files/sha256.h"
#include "base/text/text.h"

namespace drop7 {
namespace {

constexpr std::size_t kChecksumDigits = 8;

std::string checksum_of(std::string_view text) {
  return sha256_of(bytes_of(text)).substr(0, kChecksumDigits) + ' ';
}

std::uint64_t taken_up(const fs::path& file, const Node& header, const JournalReader& reader) {
  if (!fs::exists(file)) write_file(file, to_json_line(header) + '\n');
  return read_journal_lines(file, reader);
}

}  // namespace

std::uint64_t read_journal_lines(const fs::path& file, const JournalReader& reader) {
  InputFile input(file);
  std::uint64_t whole_bytes = 0;
  const auto take = [&](std::string_view line) {
    if (whole_bytes == 0) return reader.header(parse_json(line));
    const std::string_view text = line.substr(std::min(kChecksumDigits + 1, line.size()));
    if (line.starts_with(checksum_of(text))) reader.line(text);
  };
  std::vector<std::byte> piece(1 << 16);
  std::string unread;
  while (const std::size_t size = input.read_some(piece)) {
    unread += text_of({piece.data(), size});
    std::size_t start = 0;
    for (std::size_t end = unread.size() - size;
         (end = unread.find('\n', end)) != std::string::npos; start = ++end) {
      reading(file.string(),
              [&] { take(trim(std::string_view(unread).substr(start, end - start))); });
      whole_bytes += end + 1 - start;
    }
    unread.erase(0, start);
    if (unread.size() > kLargestTextFile)
      throw UserError(file.string() + " has a line of over " + byte_count_text(kLargestTextFile));
  }
  if (whole_bytes == 0) throw UserError(file.string() + " is cut short");
  return whole_bytes;
}

LineJournal::LineJournal(const fs::path& file, const Node& header, const JournalReader& reader)
    : earlier_bytes_(taken_up(file, header, reader)), file_(file) {
  if (file_.size() != earlier_bytes_) file_.truncate(earlier_bytes_);
}

LineJournal::LineJournal(const fs::path& file, const char* format,
                         const std::function<void(std::string_view)>& read_line)
    : LineJournal(file, Node::table({{"format", format}, {"version", 1}}),
                  {[format](const Node& header) { header.require_format(format, 1); }, read_line}) {
}

void LineJournal::append(std::string_view text) {
  const std::string line = checksum_of(trim(text)).append(trim(text)) + '\n';
  {
    const std::lock_guard lock(mutex_);
    file_.append(line);
    if (since_sync_.seconds() < 1) return;
    since_sync_ = {};
  }
  sync();  // while the other threads go on
}

void LineJournal::drop_new_lines() {
  file_.truncate(earlier_bytes_);
  sync();
}

std::string bytes_in_hex(std::string_view hex) { return boost::algorithm::unhex(std::string(hex)); }

}  // namespace drop7
