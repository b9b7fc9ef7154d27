#include "web/server/standings.h"

namespace drop7::web {

void Standings::refresh(Leaderboard& board, const std::string& round) {
  Database& database = board.database();
  const Database::Row now =
      database.query("SELECT count(*), max(id) FROM entries WHERE round = ?", {round}).front();
  if (now == read_at_) return;
  // Beside max(), SQLite takes the other columns from the row that has the maximum.
  const std::vector<Database::Row> rows = database.query(
      "SELECT name, kind, id, max(score), count(*) FROM entries WHERE round = ? "
      "GROUP BY kind, name, policy_sha256 ORDER BY 4 DESC, id",
      {round});
  players_.clear();
  for (const Database::Row& row : rows)
    players_.push_back(
        {row[0], row[1] == "person", std::stoll(row[2]), std::stoll(row[3]), std::stoll(row[4])});
  read_at_ = now;
}

std::size_t Standings::rank_of(std::int64_t score) const {
  return 1 + (std::ranges::lower_bound(players_, score, std::greater(), &Player::score) -
              players_.begin());
}

Node Standings::node(Leaderboard& board, const std::string& own) const {
  Node entries = Node::list();
  for (std::size_t place = 0; const Player& player : players_) {
    const bool is_own = player.is_person && player.name == own;
    if (++place > kListedEntries && !is_own) continue;
    RankedGame entry = board.entry(player.entry);
    entry.rank = static_cast<std::int64_t>(rank_of(player.score));
    Node& row = entries.push(row_node(entry_row(entry)));
    row.add("games", player.games);
    row.add("is_own", is_own);
  }
  return Node::table({{"note", kNotEvidence}, {"players", players_.size()}, {"entries", entries}});
}

Node Standings::placing(const std::string& person, std::int64_t score) const {
  const auto own = std::ranges::find_if(
      players_, [&](const Player& player) { return player.is_person && player.name == person; });
  const bool is_listed = own != players_.end();
  const std::int64_t best = is_listed ? std::max(own->score, score) : score;
  return Node::table({{"rank", rank_of(score) - (best > score ? 1 : 0)},
                      {"players", players_.size() + (is_listed ? 0 : 1)},
                      {"best_rank", best > score ? Node(rank_of(best)) : Node()}});
}

}  // namespace drop7::web
