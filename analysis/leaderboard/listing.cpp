#include "analysis/leaderboard/listing.h"

namespace drop7 {
namespace {

std::string remarks_on(const RankedGame& entry) {
  std::vector<std::string> remarks;
  if (entry.first_attempt) remarks.emplace_back("first attempt");
  if (!entry.aids.hints.empty()) remarks.push_back(counted(entry.aids.hints.size(), "hint"));
  if (!entry.aids.undos.empty()) remarks.push_back(counted(entry.aids.undos.size(), "undo"));
  if (!entry.player.revision.empty())
    remarks.push_back(entry.player.revision + (entry.observed ? " (observed)" : " (declared)"));
  return join(remarks, ", ");
}

}  // namespace

Row entry_row(const RankedGame& entry) {
  return {{"rank", "rank", entry.rank},
          {"id", "id", entry.id},
          {"name", "name", entry.player.name},
          {"kind", "kind", entry.player.is_person ? "person" : "policy"},
          {"score", "score", entry.score},
          {"moves", "moves", entry.moves()},
          {"checksum", "", entry.kept_checksum},
          {"loss_per_move", "loss a move", entry.loss_per_move},
          {"judge_sha256", "", entry.judge_sha256},
          {"hints", "", entry.aids.hints.size()},
          {"undos", "", entry.aids.undos.size()},
          {"policy_sha256", "", entry.player.policy_sha256},
          {"revision", "", entry.player.revision},
          {"observed", "", entry.observed},
          {"first_attempt", "", entry.first_attempt},
          {"time", "", entry.time},
          {"", "date", entry.time.substr(0, entry.time.find('T'))},
          {"", "remarks", remarks_on(entry)}};
}

Table ranking_table(const Ranking& ranking) {
  Table table;
  for (const RankedGame& entry : ranking.entries) table.push_back(entry_row(entry));
  return table;
}

Node ranking_node(const Ranking& ranking) {
  return Node::table({{"round", ranking.round},
                      {"note", kNotEvidence},
                      {"total", ranking.total},
                      {"entries", table_node(ranking_table(ranking))}});
}

}  // namespace drop7
