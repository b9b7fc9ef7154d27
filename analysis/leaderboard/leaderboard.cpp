#include "analysis/leaderboard/leaderboard.h"

#include <fmt/format.h>

#include "base/text/text.h"
#include "play/ledger/ledger.h"

namespace drop7 {
namespace {

constexpr int kLeaderboardVersion = 1;
constexpr std::int64_t kLeaderboardId = 0x44374c42;  // D7LB

constexpr std::array kSchema = {"CREATE TABLE rounds (id TEXT PRIMARY KEY, json TEXT NOT NULL)",
                                R"(CREATE TABLE entries (
  id INTEGER PRIMARY KEY AUTOINCREMENT, round TEXT NOT NULL, name TEXT NOT NULL, kind TEXT NOT NULL,
  policy_sha256 TEXT NOT NULL, revision TEXT NOT NULL, observed INTEGER NOT NULL, time TEXT NOT NULL,
  columns TEXT NOT NULL, score INTEGER NOT NULL, checksum TEXT NOT NULL, aids TEXT NOT NULL,
  loss_per_move INTEGER, judge_sha256 TEXT NOT NULL, first_attempt INTEGER NOT NULL))",
                                "CREATE INDEX ranking ON entries (round, score DESC, id)"};

fs::path opened_file(const fs::path& file, Leaderboard::Missing missing) {
  return missing == Leaderboard::kMake || fs::exists(file) ? file : ":memory:";
}

}  // namespace

fs::path Leaderboard::file_for(const fs::path& given) {
  // As a path, :memory: and its like are files too.
  return given.empty() ? data_file("leaderboard.sqlite", "give --db") : fs::absolute(given);
}

Leaderboard::Leaderboard(const fs::path& file, Missing missing)
    : database_(opened_file(file_for(file), missing), "leaderboard") {
  database_.require(kLeaderboardId, kLeaderboardVersion, [&] {
    for (const char* statement : kSchema) database_.query(statement);
  });
  // So that the journal's removal, which is what commits, survives a power cut.
  database_.query("PRAGMA synchronous = EXTRA");
}

std::vector<Leaderboard::Receipt> Leaderboard::add(const std::vector<Submission>& submissions,
                                                   bool dry_run) {
  std::vector<Receipt> receipts;
  database_.transaction(
      [&] {
        for (const auto& [entry, round] : submissions) {
          require_same_round(*round);
          if (!find_round(entry.round))
            database_.query("INSERT INTO rounds VALUES (?, ?)",
                            {entry.round, to_json_line(round_node(*round))});
          const std::optional<RoundEntry> earlier = same_game(entry);
          receipts.push_back({earlier.value_or(entry), !earlier});
          if (earlier) continue;
          Node aids = Node::table();
          entry.aids.add_to(aids);
          const PlayedBy& by = entry.player;
          database_.query(
              "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, -1), "
              "?, ?)",
              {entry.round, by.name, by.is_person ? "person" : "policy", by.policy_sha256,
               by.revision, std::int64_t{entry.observed}, entry.time, entry.columns, entry.score,
               entry.checksum, to_json_line(aids), entry.loss_per_move.value_or(-1),
               entry.judge_sha256, std::int64_t{entry.first_attempt}});
          receipts.back().entry.id = database_.query_number("SELECT last_insert_rowid()");
        }
        for (Receipt& receipt : receipts) {
          receipt.rank = database_.query_number(
              "SELECT 1 + count(*) FROM entries WHERE round = ? AND score > ?",
              {receipt.entry.round, receipt.entry.score});
        }
      },
      !dry_run);
  for (const Receipt& receipt : receipts) {
    if (!dry_run && receipt.is_new && entry(receipt.entry.id) != receipt.entry)
      throw UserError(fmt::format("{} does not give entry {} back as it was written",
                                  database_.file().string(), receipt.entry.id));
  }
  return receipts;
}

void Leaderboard::require_same_round(const ScriptedRound& round) {
  if (const SharedRound known = find_round(slug(round.id, "round"));
      known && !same_round(*known, round))
    throw UserError(fmt::format("another round is called {} already: give this one a new id",
                                in_quotes(known->id)));
}

void Leaderboard::set_loss(std::int64_t id, std::int64_t loss_per_move,
                           const std::string& judge_sha256) {
  database_.query(
      "UPDATE entries SET loss_per_move = ?, judge_sha256 = ? WHERE id = ? AND loss_per_move IS "
      "NULL",
      {loss_per_move, judge_sha256, id});
}

void Leaderboard::remove(const std::vector<std::int64_t>& ids) {
  database_.transaction([&] {
    for (const std::int64_t id : ids) entry(id);
    for (const std::int64_t id : ids) database_.query("DELETE FROM entries WHERE id = ?", {id});
    database_.query(
        "DELETE FROM rounds WHERE NOT EXISTS (SELECT 1 FROM entries WHERE round = rounds.id)");
  });
}

std::optional<RoundEntry> Leaderboard::same_game(const RoundEntry& entry) {
  const std::vector<RoundEntry> found = select("WHERE round = ? AND score = ? AND columns = ?",
                                               {entry.round, entry.score, entry.columns});
  return found.empty() ? std::nullopt : std::optional(found.front());
}

RoundEntry Leaderboard::entry(std::int64_t id) {
  const std::vector<RoundEntry> found = select("WHERE id = ?", {id});
  if (found.empty()) throw UserError(fmt::format("the leaderboard has no entry {}", id));
  return found.front();
}

Ranking Leaderboard::ranking(const std::string& round, std::int64_t most) {
  return {round, database_.query_number("SELECT count(*) FROM entries WHERE round = ?", {round}),
          select("WHERE round = ? ORDER BY score DESC, id LIMIT ?", {round, most})};
}

std::vector<std::string> Leaderboard::round_ids() {
  std::vector<std::string> ids;
  for (const Database::Row& row :
       database_.query("SELECT DISTINCT round FROM entries ORDER BY round"))
    ids.push_back(row[0]);
  return ids;
}

SharedRound Leaderboard::round(const std::string& id) {
  if (SharedRound found = find_round(id)) return found;
  throw UserError(fmt::format("the leaderboard has no round {}{}", in_quotes(id),
                              did_you_mean(id, round_ids())));
}

SharedRound Leaderboard::find_round(const std::string& id) {
  for (const SharedRound& round : gauntlets()) {
    if (round->id == id) return round;
  }
  const std::vector<Database::Row> rows =
      database_.query("SELECT json FROM rounds WHERE id = ?", {id});
  return rows.empty() ? nullptr
                      : std::make_shared<ScriptedRound>(read_round(parse_json(rows[0][0])));
}

std::vector<RoundEntry> Leaderboard::select(const std::string& clauses,
                                            const std::vector<Database::Argument>& arguments) {
  std::vector<RoundEntry> found;
  for (const Database::Row& row : database_.query("SELECT * FROM entries " + clauses, arguments)) {
    found.push_back({parse_integer(row[0]).value_or(0),
                     row[1],
                     {row[2], row[3] == "person", row[4], row[5]},
                     row[6] == "1",
                     row[7],
                     row[8],
                     parse_integer(row[9]).value_or(0),
                     row[10],
                     Aids::read(parse_json(row[11])),
                     parse_integer(row[12]),
                     row[13],
                     row[14] == "1"});
  }
  return found;
}

SharedRound round_for(Leaderboard& board, const std::string& typed) {
  if (SharedRound known = board.find_round(to_lower(trim(typed)))) return known;
  return fs::exists(typed) ? load_round(typed) : board.round(typed);
}

}  // namespace drop7
