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

// A row of `entries`, less its id. SQLite stores the digits as numbers where the column holds
// those.
Database::Row cells_of(const RankedGame& entry) {
  const PlayedBy& by = entry.player;
  return {entry.origin.name(),
          by.name,
          by.is_person ? "person" : "policy",
          by.policy_sha256,
          by.revision,
          entry.observed ? "1" : "0",
          entry.time,
          entry.digits(),
          std::to_string(entry.score),
          entry.kept_checksum,
          to_json_line(with_aids(Node::table(), entry.aids)),
          entry.loss_per_move ? std::to_string(*entry.loss_per_move) : "",
          entry.judge_sha256,
          entry.first_attempt ? "1" : "0"};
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

std::vector<Leaderboard::Receipt> Leaderboard::add(const std::vector<RankedGame>& entries,
                                                   bool dry_run) {
  const auto enter_rounds = [&] {
    for (const RankedGame& entry : entries) {
      require_same_round(*entry.origin.round);
      store_round(database_, *entry.origin.round);
    }
  };
  return add_after(enter_rounds, entries, dry_run);
}

Leaderboard::Receipt Leaderboard::add_sealed(const RankedGame& entry) {
  const auto enter_round = [&] {
    const Node sealed = Node::table({{"sealed", true}, {"name", entry.origin.round->name}});
    database_.query("INSERT OR IGNORE INTO rounds VALUES (?, ?)",
                    {entry.origin.name(), to_json_line(sealed)});
  };
  return add_after(enter_round, {entry}, /*dry_run=*/false).front();
}

void Leaderboard::unseal(const ScriptedRound& round) {
  database_.query("UPDATE rounds SET json = ? WHERE id = ?",
                  {to_json_line(round_node(round)), round.id});
}

std::vector<Leaderboard::Receipt> Leaderboard::add_after(const std::function<void()>& enter_rounds,
                                                         const std::vector<RankedGame>& entries,
                                                         bool dry_run) {
  std::vector<Receipt> receipts;
  const auto insert_all = [&] {
    enter_rounds();
    for (const RankedGame& entry : entries) receipts.push_back(insert(entry));
    for (Receipt& receipt : receipts) {
      receipt.entry.rank =
          database_.query_number("SELECT 1 + count(*) FROM entries WHERE round = ? AND score > ?",
                                 {receipt.entry.origin.name(), receipt.entry.score});
    }
  };
  database_.transaction(insert_all, !dry_run);
  for (const Receipt& receipt : receipts) {
    if (!dry_run && receipt.is_new && cells_of(entry(receipt.entry.id)) != cells_of(receipt.entry))
      throw UserError(fmt::format("{} does not give entry {} back as it was written",
                                  database_.file().string(), receipt.entry.id));
  }
  return receipts;
}

Leaderboard::Receipt Leaderboard::insert(const RankedGame& entry) {
  if (const std::optional<RankedGame> earlier = same_game(entry)) return {*earlier, false};
  const Database::Row cells = cells_of(entry);
  Receipt receipt{entry, true};
  receipt.entry.id = database_.query_number(
      "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, ''), ?, ?) "
      "RETURNING id",
      {cells.begin(), cells.end()});
  return receipt;
}

void Leaderboard::require_same_round(const ScriptedRound& round) {
  const SharedRound known = stored_round(database_, id_for(round.id));
  if (known) require_unsealed(*known);
  if (known && !same_round(*known, round))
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

std::optional<RankedGame> Leaderboard::same_game(const RankedGame& entry) {
  const std::vector<RankedGame> found = select("WHERE round = ? AND score = ? AND columns = ?",
                                               {entry.origin.name(), entry.score, entry.digits()});
  return found.empty() ? std::nullopt : std::optional(found.front());
}

RankedGame Leaderboard::entry(std::int64_t id) {
  const std::vector<RankedGame> found = select("WHERE id = ?", {id});
  if (found.empty()) throw UserError(fmt::format("the leaderboard has no entry {}", id));
  return found.front();
}

Ranking Leaderboard::ranking(const std::string& round, std::int64_t most) {
  std::vector entries = select("WHERE round = ? ORDER BY score DESC, id LIMIT ?", {round, most});
  for (std::size_t i = 0; i < entries.size(); ++i)
    entries[i].rank =
        i > 0 && entries[i].score == entries[i - 1].score ? entries[i - 1].rank : i + 1;
  return {round, database_.query_number("SELECT count(*) FROM entries WHERE round = ?", {round}),
          std::move(entries)};
}

std::vector<SharedRound> Leaderboard::rounds() {
  std::vector<SharedRound> all;
  for (const Database::Row& row :
       database_.query("SELECT DISTINCT round FROM entries ORDER BY round"))
    all.push_back(stored_round(database_, row[0]));
  return all;
}

SharedRound Leaderboard::find_round(const std::string& typed) {
  if (SharedRound found = stored_round(database_, id_for(trim(typed)))) return found;
  const SharedRound gauntlet = round_called(typed, gauntlets());
  return gauntlet ? gauntlet : round_called(typed, rounds());
}

SharedRound Leaderboard::round_for(const std::string& typed) {
  if (SharedRound known = find_round(typed)) return known;
  std::vector<std::string> names;
  SharedRound file = fs::exists(typed) ? load_round(typed) : nullptr;
  for (const SharedRound& known : rounds()) {
    if (file && same_key(file->name, known->name) && same_round(*file, *known)) return known;
    names.insert(names.end(), {known->id, known->name});
  }
  if (!file) {
    throw UserError(fmt::format("the leaderboard has no round {}, and no file has that name{}",
                                in_quotes(typed), did_you_mean(typed, names)));
  }
  require_same_round(*file);
  return file;
}

std::vector<RankedGame> Leaderboard::select(const std::string& clauses,
                                            const std::vector<Database::Argument>& arguments) {
  std::vector<RankedGame> found;
  for (const Database::Row& row : database_.query("SELECT * FROM entries " + clauses, arguments)) {
    // Each query is about one round.
    SavedGame game{
        found.empty() ? Origin{.round = stored_round(database_, row[1])} : found[0].origin,
        {row[2], row[3] == "person", row[4], row[5]}};
    game.add_digits(row[8]);
    game.aids = read_aids(parse_json(row[11]));
    found.push_back({std::move(game), std::stoll(row[9]), row[10], row[7], std::stoll(row[0]),
                     row[6] == "1", row[14] == "1", parse_integer(row[12]), row[13]});
  }
  return found;
}

void require_unsealed(const ScriptedRound& round) {
  if (is_sealed(round))
    throw UserError(
        fmt::format("the round {} is secret until `drop7 serve` has run after the end of its day",
                    in_quotes(round.id)));
}

SharedRound stored_round(Database& database, const std::string& id) {
  for (const SharedRound& round : gauntlets()) {
    if (round->id == id) return round;
  }
  const auto rows = database.query("SELECT json FROM rounds WHERE id = ?", {id});
  if (rows.empty()) return nullptr;
  const Node stored = parse_json(rows[0][0]);
  ScriptedRound round;
  if (stored.find("sealed") != nullptr) {
    round.name = stored.at("name").text();
  } else {
    round = read_round(stored);
  }
  if (round.name.empty()) round.name = round.id;
  round.id = id;
  return std::make_shared<ScriptedRound>(std::move(round));
}

void store_round(Database& database, const ScriptedRound& round) {
  if (stored_round(database, id_for(round.id))) return;
  database.query("INSERT OR IGNORE INTO rounds VALUES (?, ?)",
                 {id_for(round.id), to_json_line(round_node(round))});
}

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
