#include "play/journal.h"

namespace drop7 {
namespace {

constexpr const char* kJournalFormat = "drop7-journal";
constexpr int kJournalVersion = 1;

JournalReader reader_into(JournalContents& contents) {
  return {[&contents](const Node& header) {
            header.require_format(kJournalFormat, kJournalVersion);
            contents = {header.at("plan_sha256").text(), header.at("shard").parsed(parse_shard)};
          },
          [&contents](std::string_view line) { contents.entries.push_back(parse_arm_game(line)); }};
}

}  // namespace

JournalContents read_journal(const fs::path& file) {
  JournalContents contents;
  read_journal_lines(file, reader_into(contents));
  return contents;
}

Journal::Journal(const fs::path& file, const std::string& plan_sha256, const Shard& shard)
    : lines_(file,
             Node::table({{"format", kJournalFormat},
                          {"version", kJournalVersion},
                          {"plan_sha256", plan_sha256},
                          {"shard", to_text(shard)}}),
             reader_into(earlier_)) {
  if (earlier_.plan_sha256 != plan_sha256 || earlier_.shard != shard)
    throw UserError(file.string() + " holds the games of another plan or shard");
}

}  // namespace drop7
