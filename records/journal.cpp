#include "records/journal.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files/sha256.h"
#include "base/text/text.h"

namespace drop7 {
namespace {

namespace fs = std::filesystem;

constexpr const char* kJournalFormat = "drop7-journal";
constexpr int kJournalVersion = 1;
constexpr std::size_t kChecksumDigits = 8;

std::string checksum_of(std::string_view text) {
  return sha256_of(bytes_of(text)).substr(0, kChecksumDigits);
}

JournalContents taken_up(const fs::path& file, const std::string& plan_sha256, const Shard& shard) {
  if (!fs::exists(file)) {
    write_file(file, to_json_line(Node::table({{"format", kJournalFormat},
                                               {"version", kJournalVersion},
                                               {"plan_sha256", plan_sha256},
                                               {"shard", to_text(shard)}})) +
                         '\n');
  }
  JournalContents contents = read_journal(file);
  if (contents.plan_sha256 != plan_sha256 || contents.shard != shard) {
    throw UserError(file.string() + " holds the games of another plan or shard");
  }
  return contents;
}

}  // namespace

std::string journal_line(const ArmGame& entry) {
  const std::string text = arm_game_json(entry);
  return fmt::format("{} {}\n", checksum_of(text), text);
}

std::optional<ArmGame> parse_journal_line(std::string_view line) {
  line = trim(line);
  if (line.size() <= kChecksumDigits) return std::nullopt;
  const std::string_view text = line.substr(kChecksumDigits + 1);
  if (!line.starts_with(checksum_of(text))) return std::nullopt;
  return parse_arm_game(text);
}

JournalContents read_journal(const fs::path& file) {
  const std::string text = read_file(file);
  const std::size_t whole_bytes = text.rfind('\n') + 1;
  std::string_view rest = std::string_view(text).substr(0, whole_bytes);
  const auto next_line = [&] {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    return line;
  };
  return reading(file.string(), [&] {
    const Node header = parse_json(next_line());
    header.require_format(kJournalFormat, kJournalVersion);
    JournalContents contents{
        header.at("plan_sha256").text(), header.at("shard").parsed(parse_shard), {}, whole_bytes};
    contents.entries.reserve(std::ranges::count(rest, '\n'));
    while (!rest.empty()) {
      if (const auto entry = parse_journal_line(next_line())) contents.entries.push_back(*entry);
    }
    return contents;
  });
}

Journal::Journal(const fs::path& file, const std::string& plan_sha256, const Shard& shard)
    : earlier_(taken_up(file, plan_sha256, shard)), file_(file) {
  if (file_.size() != earlier_.whole_bytes) file_.truncate(earlier_.whole_bytes);
}

void Journal::append(const ArmGame& entry) {
  const std::string line = journal_line(entry);
  {
    const std::lock_guard lock(mutex_);
    file_.append(line);
    if (since_sync_.seconds() < 1) return;
    since_sync_ = {};
  }
  sync();  // while the other threads go on
}

void Journal::drop_new_games() {
  file_.truncate(earlier_.whole_bytes);
  sync();
}

void Journal::sync() { file_.sync(); }

}  // namespace drop7
