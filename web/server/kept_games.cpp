#include "web/server/kept_games.h"

#include <ctime>

#include "web/server/http.h"

namespace drop7::web {
namespace {

constexpr int kKeptGamesVersion = 1;
constexpr std::int64_t kKeptGamesId = 0x44375047;  // D7PG

constexpr std::array kKeptSchema = {
    "CREATE TABLE players (player TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE COLLATE NOCASE)",
    "CREATE TABLE rounds (id TEXT PRIMARY KEY, json TEXT NOT NULL)",
    "CREATE TABLE seen (player TEXT, round TEXT, PRIMARY KEY (player, round))",
    R"(CREATE TABLE games (
  id TEXT PRIMARY KEY, player TEXT, round TEXT, seed INTEGER, time TEXT, first_attempt INTEGER, rival TEXT,
  columns TEXT, aids TEXT, rivals_columns TEXT, entry INTEGER, verdicts TEXT, loss INTEGER,
  score INTEGER, is_over INTEGER, is_aided INTEGER, changed INTEGER))",
    "CREATE INDEX games_of ON games (player, round)",
    "CREATE INDEX unreviewed ON games (changed) WHERE is_over AND verdicts = ''",
    R"(CREATE TABLE puzzles (
  id INTEGER PRIMARY KEY, player TEXT, game TEXT, move INTEGER, position TEXT, played INTEGER,
  better INTEGER, loss INTEGER, misses INTEGER DEFAULT 0, is_solved INTEGER DEFAULT 0, UNIQUE (game, move)))",
    "CREATE INDEX puzzles_of ON puzzles (player)"};

GameMoves moves_in(const std::string& digits) {
  GameMoves moves;
  for (const char digit : digits) moves.add(digit - '0');
  return moves;
}

}  // namespace

Standing::Standing(const SavedGame& saved) : game(saved.origin) {
  while (game.moves() < std::ssize(saved.moves.columns))
    score += game.play(saved.moves.column(game.moves())).points;
  is_over = !game.can_move() || (!saved.origin.round && game.moves() >= kDefaultMoveCap);
}

KeptGames::KeptGames(const fs::path& file) : database_(file, "file of games") {
  database_.require(kKeptGamesId, kKeptGamesVersion, [&] {
    for (const char* statement : kKeptSchema) database_.query(statement);
  });
  // A move is then one write, with no wait for the disk.
  database_.query("PRAGMA journal_mode = WAL");
  database_.query("PRAGMA synchronous = NORMAL");
}

void KeptGames::together(const std::function<void()>& work) {
  const std::lock_guard lock(mutex_);
  database_.transaction(work);
}

std::vector<Database::Row> KeptGames::query(const std::string& sql,
                                            const std::vector<Database::Argument>& arguments) {
  const std::lock_guard lock(mutex_);
  return database_.query(sql, arguments);
}

void KeptGames::sync() { query("PRAGMA wal_checkpoint(PASSIVE)"); }

KeptGame KeptGames::get(const std::string& id) {
  const std::vector<Database::Row> rows = query("SELECT * FROM games WHERE id = ?", {id});
  if (rows.empty()) throw Refusal(Refusal::kNotFound, "there is no game " + in_quotes(id));
  const Database::Row& row = rows.front();
  const Origin origin = row[2].empty()
                            ? Origin{.seed = static_cast<std::uint32_t>(std::stoll(row[3]))}
                            : Origin{.round = round(row[2])};
  const std::string name = name_of(row[1]);
  return {id,
          row[1],
          {origin,
           {name.empty() ? "person" : name, true},
           moves_in(row[7]),
           Aids::read(parse_json(row[8]))},
          row[4],
          row[6],
          moves_in(row[9]),
          row[5] == "1",
          std::stoll(row[10]),
          row[11],
          std::stoll(row[12])};
}

void KeptGames::put(const KeptGame& kept) {
  const SavedGame& game = kept.game;
  const Standing standing(game);
  Node aids = Node::table();
  game.aids.add_to(aids);
  const bool is_aided = game.aids != Aids() || (kept.is_global() && !kept.first_attempt);
  query(
      R"(INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
  columns = ?8, aids = ?9, rivals_columns = ?10, entry = ?11, verdicts = ?12, loss = ?13, score = ?14,
  is_over = ?15, is_aided = ?16, changed = ?17)",
      {kept.id, kept.player, kept.is_global() ? game.origin.name() : "",
       std::int64_t{game.origin.seed.value_or(0)}, kept.time, std::int64_t{kept.first_attempt},
       kept.rival, game.columns(), to_json_line(aids),
       SavedGame{{}, {}, kept.rivals_moves}.columns(), kept.entry, kept.verdicts, kept.loss,
       standing.score, std::int64_t{standing.is_over}, std::int64_t{is_aided},
       std::int64_t{std::time(nullptr)}});
}

std::string KeptGames::name_of(const std::string& player) {
  const std::vector<Database::Row> rows =
      query("SELECT name FROM players WHERE player = ?", {player});
  return rows.empty() ? "" : rows[0][0];
}

SharedRound KeptGames::round(const std::string& id, const std::function<SharedRound()>& make) {
  const std::lock_guard lock(mutex_);
  for (const SharedRound& gauntlet : gauntlets()) {
    if (gauntlet->id == id) return gauntlet;
  }
  if (rounds_.contains(id)) return rounds_.at(id);
  if (make)
    query("INSERT OR IGNORE INTO rounds VALUES (?, ?)", {id, to_json_line(round_node(*make()))});
  const std::string json = query("SELECT json FROM rounds WHERE id = ?", {id}).at(0).at(0);
  return rounds_[id] = std::make_shared<ScriptedRound>(read_round(parse_json(json)));
}

bool KeptGames::note_seen(const std::string& player, const std::string& round) {
  return !query("INSERT OR IGNORE INTO seen VALUES (?, ?) RETURNING 1", {player, round}).empty();
}

}  // namespace drop7::web
