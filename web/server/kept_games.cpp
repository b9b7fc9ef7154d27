#include "web/server/kept_games.h"

#include <fcntl.h>

#include "base/files/file.h"
#include "web/server/guard.h"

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

// The file holds the secret round, so no other user may ever have it open.
const fs::path& made_private(const fs::path& file) {
  std::error_code ignored;  // opening the database reports it
  fs::create_directories(file.parent_path(), ignored);
  const Descriptor made(::open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  return file;
}

// SQLite gives the two files that it keeps beside a database the mode that the database has.
void keep_private(const fs::path& file) {
  for (const char* ending : {"", "-wal", "-shm"}) {
    const fs::path part = fs::canonical(file) += ending;
    std::error_code error;
    if (fs::exists(part))
      fs::permissions(part, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove,
                      error);
    if (error)
      throw UserError(part.string() +
                      " holds secret rounds, and only its owner can serve it: give another --db");
  }
}

}  // namespace

bool has_ended(const SavedGame& game) {
  return game.is_over() || (!game.origin.round && game.moves() >= kDefaultMoveCap);
}

KeptGames::KeptGames(const fs::path& file) : database_(made_private(file), "file of games") {
  database_.require(kKeptGamesId, kKeptGamesVersion, [&] {
    for (const char* statement : kKeptSchema) database_.query(statement);
  });
  keep_private(file);
  database_.transaction([&] {
    database_.query("CREATE TABLE IF NOT EXISTS server (id TEXT NOT NULL)");
    database_.query("INSERT INTO server SELECT ? WHERE NOT EXISTS (SELECT 1 FROM server)",
                    {new_secret().substr(0, 8)});
  });
  id_ = database_.query("SELECT id FROM server").at(0).at(0);
  // A move is then one write, with no wait for the disk.
  database_.query("PRAGMA journal_mode = WAL");
  database_.query("PRAGMA synchronous = NORMAL");
  database_.set_patience(kServersPatience);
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

HostedGame KeptGames::get(const std::string& id) {
  const std::vector<Database::Row> rows = query("SELECT * FROM games WHERE id = ?", {id});
  if (rows.empty()) throw Refusal(Refusal::kNotFound, "there is no game " + in_quotes(id));
  const Database::Row& row = rows.front();
  const Origin origin = row[2].empty()
                            ? Origin{.seed = static_cast<std::uint32_t>(std::stoll(row[3]))}
                            : Origin{.round = round(row[2])};
  const std::string name = name_of(row[1]);
  HostedGame game{{origin, {name.empty() ? "person" : name, true}},
                  id,
                  row[1],
                  row[4],
                  {origin, {row[6]}},
                  row[5] == "1",
                  std::stoll(row[10]),
                  row[11]};
  game.add_digits(row[7]);
  game.aids = read_aids(parse_json(row[8]));
  game.rival.add_digits(row[9]);
  return game;
}

void KeptGames::put(const HostedGame& game) {
  const bool is_aided = game.aids != Aids() || (game.is_global() && !game.first_attempt);
  query(
      R"(INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, '', 0, '', 0, ?, ?, ?, strftime('%s'))
ON CONFLICT DO UPDATE SET columns = ?8, aids = ?9, score = ?10, is_over = ?11, is_aided = ?12, changed = strftime('%s'))",
      {game.id, game.owner, game.is_global() ? game.origin.name() : "", std::int64_t{game.seed()},
       game.time, std::int64_t{game.first_attempt}, game.rival.player.name, game.digits(),
       to_json_line(with_aids(Node::table(), game.aids)), game.standing().score(),
       std::int64_t{has_ended(game)}, std::int64_t{is_aided}});
}

std::string KeptGames::name_of(const std::string& player) {
  const std::vector<Database::Row> rows =
      query("SELECT name FROM players WHERE player = ?", {player});
  return rows.empty() ? "" : rows[0][0];
}

SharedRound KeptGames::round(const std::string& id, const std::function<SharedRound()>& make) {
  const std::lock_guard lock(mutex_);
  SharedRound& known = rounds_[id];
  if (!known && make) store_round(database_, *make());
  if (!known) known = stored_round(database_, id);
  return known;
}

bool KeptGames::note_seen(const std::string& player, const std::string& round) {
  return !query("INSERT OR IGNORE INTO seen VALUES (?, ?) RETURNING 1", {player, round}).empty();
}

void KeptGames::note_watched(const std::string& player, const std::string& round) {
  together([&] {
    note_seen(player, round);
    query(
        "UPDATE games SET first_attempt = 0, is_aided = 1 WHERE player = ? AND round = ? AND NOT "
        "is_over",
        {player, round});
  });
}

}  // namespace drop7::web
