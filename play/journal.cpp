#include "play/journal.h"

namespace drop7 {

JournalContents read_journal(const fs::path& file) {
  std::vector<ArmGame> games;
  const Node header =
      read_journal_entries(file, [&](const std::string& /*key*/, std::string_view json) {
        games.push_back(parse_arm_game(json));
      });
  return reading(file.string(), [&] {
    return JournalContents{header.at("plan_sha256").text(), header.at("shard").parsed(parse_shard),
                           std::move(games)};
  });
}

Journal::Journal(const fs::path& file, const std::string& plan_sha256, const Shard& shard)
    : lines_(file) {
  lines_.create(Node::table({{"plan_sha256", plan_sha256}, {"shard", to_text(shard)}}));
  earlier_ = read_journal(file);
  if (earlier_.plan_sha256 != plan_sha256 || earlier_.shard != shard)
    throw UserError(file.string() + " holds the games of another plan or shard");
}

}  // namespace drop7
