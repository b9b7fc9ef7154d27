#include "analysis/leaderboard/listing.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/text.h"

namespace drop7 {
namespace {

// Equal scores share one.
std::int64_t rank_in(const Ranking& ranking, const RankedGame& entry) {
  return 1 + (std::ranges::lower_bound(ranking.entries, entry.score, std::greater(),
                                       &RankedGame::score) -
              ranking.entries.begin());
}

Node entry_node(const Ranking& ranking, const RankedGame& entry) {
  return Node::table({{"rank", rank_in(ranking, entry)},
                      {"id", entry.id},
                      {"name", entry.player.name},
                      {"kind", entry.player.is_person ? "person" : "policy"},
                      {"score", entry.score},
                      {"moves", entry.moves()},
                      {"checksum", entry.kept_checksum},
                      {"loss_per_move", entry.loss_per_move},
                      {"judge_sha256", entry.judge_sha256},
                      {"hints", entry.aids.hints.size()},
                      {"undos", entry.aids.undos.size()},
                      {"policy_sha256", entry.player.policy_sha256},
                      {"revision", entry.player.revision},
                      {"observed", entry.observed},
                      {"first_attempt", entry.first_attempt},
                      {"time", entry.time}});
}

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

Node ranking_node(const Ranking& ranking) {
  Node node =
      Node::table({{"round", ranking.round}, {"note", kNotEvidence}, {"total", ranking.total}});
  Node& entries = node.add("entries", Node::list());
  for (const RankedGame& entry : ranking.entries) entries.push(entry_node(ranking, entry));
  return node;
}

std::string rankings_text(const std::vector<Ranking>& rankings) {
  std::string text = rankings.empty() ? "There are no entries.\n" : "";
  for (const Ranking& ranking : rankings) {
    std::vector<std::vector<std::string>> rows = {
        {"rank", "name", "kind", "score", "moves", "loss a move", "id", "date", ""}};
    for (const RankedGame& entry : ranking.entries) {
      rows.push_back({with_commas(rank_in(ranking, entry)), entry.player.name,
                      entry.player.is_person ? "person" : "policy", with_commas(entry.score),
                      with_commas(entry.moves()),
                      entry.loss_per_move ? with_commas(*entry.loss_per_move) : "-",
                      std::to_string(entry.id), entry.time.substr(0, entry.time.find('T')),
                      remarks_on(entry)});
    }
    text += fmt::format("{}: {} of {}\n{}\n", ranking.round, with_commas(ranking.entries.size()),
                        counted(ranking.total, "game"), text_table(rows, "rllrrrrll"));
  }
  return text + kNotEvidence + '\n';
}

std::string rankings_csv(const std::vector<Ranking>& rankings) {
  const Node blank = entry_node({}, {});
  std::string text = "round";
  for (const Node& cell : blank.members()) text += ',' + cell.key();
  text += ",note\n";
  for (const Ranking& ranking : rankings) {
    for (const RankedGame& entry : ranking.entries) {
      text += csv_field(ranking.round);
      const Node row = entry_node(ranking, entry);
      for (const Node& cell : row.members()) {
        text += ',';
        if (cell.kind() == Node::Kind::kText)
          text += csv_field(cell.text());
        else if (cell.kind() != Node::Kind::kNull)
          text += to_json_line(cell);
      }
      text += ',' + csv_field(kNotEvidence) + '\n';
    }
  }
  return text;
}

}  // namespace drop7
