#include "base/runs/keyed_journal.h"

#include <fmt/format.h>

#include <boost/algorithm/hex.hpp>

#include "base/files/sha256.h"
#include "base/text/text.h"

namespace drop7 {
namespace {

constexpr const char* kKeyedFormat = "drop7-journal";
constexpr int kKeyedVersion = 2;
constexpr std::size_t kChecksumDigits = 8;

std::string checksum_of(std::string_view text) {
  return sha256_of(bytes_of(text)).substr(0, kChecksumDigits) + ' ';
}

std::string entry_line(std::string_view key, std::string_view value) {
  const std::string text = fmt::format("{}\t{}", key, trim(value));
  return checksum_of(text) + text + '\n';
}

std::string header_line(const Node& about) {
  Node header = Node::table({{"format", kKeyedFormat}, {"version", kKeyedVersion}});
  header.add_all(about.without("format").without("version"));
  return to_json_line(header) + '\n';
}

// Visits each line that has its newline, with its place in the file. Returns where the last ends.
std::uint64_t read_lines(const fs::path& file,
                         const std::function<void(std::string_view, std::uint64_t)>& visit) {
  InputFile input(file);
  std::uint64_t offset = 0;
  std::vector<std::byte> piece(1 << 16);
  std::string unread;
  while (const std::size_t size = input.read_some(piece)) {
    unread += text_of({piece.data(), size});
    std::size_t start = 0;
    for (std::size_t end = unread.size() - size;
         (end = unread.find('\n', end)) != std::string::npos; start = ++end) {
      std::string_view line = std::string_view(unread).substr(start, end - start);
      if (line.ends_with('\r')) line.remove_suffix(1);
      reading(file.string(), [&] { visit(line, offset); });
      offset += end + 1 - start;
    }
    unread.erase(0, start);
    if (unread.size() > kLargestTextFile)
      throw UserError(file.string() + " has a line of over " + byte_count_text(kLargestTextFile));
  }
  if (offset == 0) throw UserError(file.string() + " is cut short");
  return offset;
}

// Version 1 had no keys as such, and a format for each kind of work.
std::pair<std::string, std::string_view> keyed_from_version_1(const std::string& format,
                                                              std::string_view text) {
  const std::size_t space = text.find(' ');
  if (format == "drop7-moves") return {std::string(text.substr(0, space)), text.substr(space + 1)};
  if (format == "drop7-figures")
    return {std::string(text.substr(space + 1)), text.substr(0, space)};
  const Node played = parse_json(text);
  return {fmt::format("{} {}", played.at("arm").integer(), played.at("game").at("seedHex").text()),
          text};
}

struct JournalScan {
  Node header;
  bool is_version_1 = false;
  std::uint64_t bytes = 0;
};

// `visit` also gets the place in the file at which the value ends.
JournalScan scan_journal(
    const fs::path& file,
    const std::function<void(const std::string&, std::string_view, std::uint64_t)>& visit) {
  JournalScan scan;
  std::string format;
  scan.bytes = read_lines(file, [&](std::string_view line, std::uint64_t offset) {
    if (offset == 0) {
      scan.header = parse_json(line);
      format = scan.header.at("format").text();
      if (format != "drop7-moves" && format != "drop7-figures")
        scan.header.require_format(kKeyedFormat, kKeyedVersion);
      scan.is_version_1 = scan.header.at("version").integer() == 1;
      return;
    }
    const std::string_view text = line.substr(std::min(kChecksumDigits + 1, line.size()));
    if (!line.starts_with(checksum_of(text))) return;
    const std::size_t tab = text.find('\t');
    const auto [key, value] =
        scan.is_version_1 ? keyed_from_version_1(format, text)
                          : std::pair(std::string(text.substr(0, tab)), text.substr(tab + 1));
    visit(key, value, offset + line.size());
  });
  return scan;
}

}  // namespace

Node read_journal_entries(const fs::path& file, const VisitEntry& visit) {
  return scan_journal(file, [&](const auto& key, auto value, auto /*end*/) { visit(key, value); })
      .header;
}

KeyedJournal::KeyedJournal(fs::path file) : file_(std::move(file)) {
  if (!fs::exists(file_)) return;
  const auto index = [this](const std::string& key, std::string_view value, std::uint64_t end) {
    earlier_[key] = {end - value.size(), value.size()};
  };
  JournalScan scan = scan_journal(file_, index);
  if (scan.is_version_1) {
    AtomicFile keyed(file_);
    keyed.write_text(header_line(scan.header));
    read_journal_entries(file_, [&](const std::string& key, std::string_view value) {
      keyed.write_text(entry_line(key, value));
    });
    keyed.commit();
    scan = scan_journal(file_, index);
  }
  input_.emplace(file_);
  earlier_bytes_ = scan.bytes;
}

void KeyedJournal::create(const Node& about) {
  if (earlier_bytes_ != 0) return;
  const std::string header = header_line(about);
  write_file(file_, header);
  earlier_bytes_ = header.size();
}

std::optional<std::string> KeyedJournal::find(const std::string& key) const {
  const auto found = earlier_.find(key);
  if (found == earlier_.end()) return std::nullopt;
  std::string value(found->second.size, '\0');
  const bool is_read =
      input_ && input_->read_at(found->second.offset, std::as_writable_bytes(std::span(value)));
  return is_read ? std::optional(value) : std::nullopt;
}

void KeyedJournal::add(std::string_view key, std::string_view value) {
  if (file_.empty()) return;
  const std::string line = entry_line(key, value);
  {
    const std::lock_guard lock(mutex_);
    create();
    if (!output_) output_.emplace(file_).truncate(earlier_bytes_);  // which drops a torn line
    output_->append(line);
    has_grown_ = true;
    if (since_sync_.seconds() < 1) return;
    since_sync_ = {};
  }
  sync();  // while the other threads go on
}

void KeyedJournal::sync() {
  if (output_) output_->sync();
}

std::vector<double> KeyedJournal::once(const std::string& key,
                                       const std::function<std::vector<double>()>& work_out) {
  if (const std::optional<std::string> kept = find(key)) return numbers_in_hex<double>(*kept);
  std::vector<double> figures = stop_requested() ? std::vector<double>() : work_out();
  // Work that was under way at the stop may have been cut short.
  if (stop_requested()) throw Interrupted(interruption_text(!file_.empty()));
  add(key, to_hex(std::as_bytes(std::span(figures))));
  return figures;
}

void KeyedJournal::drop_new_entries() {
  if (output_) output_->truncate(earlier_bytes_);
  sync();
}

std::string bytes_in_hex(std::string_view hex) { return boost::algorithm::unhex(std::string(hex)); }

}  // namespace drop7
