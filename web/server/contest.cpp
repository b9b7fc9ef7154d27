#include "web/server/contest.h"

#include <fmt/format.h>

#include <random>

#include "analysis/leaderboard/leaderboard.h"
#include "play/ledger/ledger.h"
#include "search/registry.h"
#include "web/server/http.h"
#include "web/server/names.h"

namespace drop7::web {
namespace {

// Every number is drawn afresh, since a seed could be worked out from the first few discs.
SharedRound secret_round(const std::string& id, const std::string& name) {
  ScriptedRound round = round_from_seed(0);
  round.id = id;
  round.name = name;
  std::random_device random("/dev/urandom");
  std::uniform_int_distribution<int> number(1, kDiscs);
  for (std::uint8_t& disc : round.discs) disc = number(random);
  for (auto& row : round.latent_rows) {
    for (std::uint8_t& hidden : row) hidden = number(random);
  }
  return std::make_shared<ScriptedRound>(round);
}

std::string today() { return utc_time_text().substr(0, 10); }
std::string round_of(const std::string& day) { return "day-" + day; }

}  // namespace

Contest::Contest(const fs::path& leaderboard, KeptGames& kept, const Engine& engine,
                 const std::string& featured, bool is_public)
    : board_(leaderboard, Leaderboard::kMake), kept_(kept), engine_(engine), is_public_(is_public) {
  SharedRound round = board_.round_for(featured);
  featured_ = kept_.round(id_for(round->id), [&] { return round; });
  if (!same_round(*featured_, *round))
    throw UserError(fmt::format("another round was served as {} already: give this one a new id",
                                in_quotes(round->id)));
  board_.database().set_patience(kServersPatience);
  for (const Database::Row& row :
       kept_.query("SELECT id FROM games WHERE is_over AND round != '' AND entry = 0"))
    unwritten_.emplace_back([this, id = row[0]] { enter_now(id); });
}

std::vector<SharedRound> Contest::open_rounds() {
  const std::string day = today();
  const std::string id = round_of(day);
  return {featured_, kept_.round(id, [&] { return secret_round(id, "The round of " + day); })};
}

Node Contest::rounds_node() {
  Node rounds = Node::list();
  std::set<std::string> listed;
  for (const SharedRound& round : open_rounds()) {
    listed.insert(round->id);
    rounds.push(Node::table({{"id", round->id},
                             {"name", round->name},
                             {"kind", round == featured_ ? "featured" : "day"}}));
  }
  const std::lock_guard lock(mutex_);
  for (const SharedRound& round : board_.rounds()) {
    if (!listed.contains(round->id))
      rounds.push(Node::table({{"id", round->id}, {"name", round->name}, {"kind", "closed"}}));
  }
  return rounds;
}

std::string Contest::id_of(const std::string& round) {
  const SharedRound open = round_called(round, open_rounds());
  const SharedRound known = board_.find_round(round);
  if (!known && !open)
    throw Refusal(Refusal::kNotFound, "the leaderboard has no round " + in_quotes(round));
  return (known ? known : open)->id;
}

Node Contest::ranking(const std::string& round) {
  const std::lock_guard lock(mutex_);
  return ranking_node(board_.ranking(id_of(round), kListedEntries));
}

const Standings& Contest::standings_of(const std::string& round) {
  Standings& known = standings_[round];
  known.refresh(board_, round);
  return known;
}

Node Contest::standings(const std::string& round, const std::string& player) {
  const std::lock_guard lock(mutex_);
  return standings_of(id_of(round)).node(board_, kept_.name_of(player));
}

Node Contest::placing(const HostedGame& game) {
  const std::lock_guard lock(mutex_);
  const auto entrant =
      board_.database().query("SELECT name FROM entries WHERE id = ?", {game.entry});
  if (entrant.empty()) return {};  // it has been removed
  const std::string& name = game.player.name;
  Node node = standings_of(game.origin.name()).placing(name, game.standing().score());
  const auto first = kept_.query(
      "SELECT id FROM games WHERE player = ? AND round = ? AND entry = ? ORDER BY rowid LIMIT 1",
      {game.owner, game.origin.name(), game.entry});
  if (entrant[0][0] != name || first.at(0)[0] != game.id) node.add("repeats", entrant[0][0]);
  return node;
}

SavedGame Contest::watch(const std::string& player, std::int64_t entry) {
  const std::lock_guard lock(mutex_);
  SavedGame game = board_.entry(entry);
  if (is_sealed(*game.origin.round)) {
    if (const SharedRound own = kept_.round(game.origin.name())) game.origin.round = own;
    require_unsealed(*game.origin.round);
  }
  kept_.note_watched(player, game.origin.name());
  return game;
}

void Contest::take_name(const std::string& player, const std::string& typed) {
  const std::string name = tidy_name(typed);
  std::vector<std::string> taken = policy_names();
  for (const Served& served : engine_.policies()) taken.push_back(served.info.name);
  const std::lock_guard lock(mutex_);
  // On one's own machine, a person's entries from the command line are one's own.
  for (const Database::Row& row :
       board_.database().query("SELECT DISTINCT name FROM entries WHERE kind = 'policy' OR ?",
                               {std::int64_t{is_public_}}))
    taken.push_back(row[0]);
  kept_.together([&] {
    if (const std::string own = kept_.name_of(player); !own.empty())
      throw Refusal(Refusal::kConflict, fmt::format("you are {} already", in_quotes(own)));
    for (const Database::Row& row : kept_.query("SELECT name FROM players"))
      taken.push_back(row[0]);
    require_unlike(name, taken);
    kept_.query("INSERT INTO players VALUES (?, ?)", {player, name});
  });
}

// Changes are made in order, so one waits if any is waiting.
void Contest::write(const std::function<void()>& change) {
  const std::lock_guard lock(mutex_);
  try {
    if (unwritten_.empty()) return change();
  } catch (const DatabaseBusy&) {
    note("Another program is using the leaderboard. New entries wait for it");
  }
  unwritten_.push_back(change);
}

void Contest::catch_up() {
  const std::lock_guard lock(mutex_);
  while (!unwritten_.empty()) {
    const std::function<void()> change = std::move(unwritten_.front());
    unwritten_.pop_front();
    try {
      change();
    } catch (const DatabaseBusy&) {
      unwritten_.push_front(change);
      throw;
    }
  }
  const std::string open = round_of(today());
  if (unsealed_on_ == open) return;
  for (const SharedRound& round : board_.rounds()) {
    if (!is_sealed(*round) || round->id == open) continue;
    if (const SharedRound own = kept_.round(round->id)) board_.unseal(*own);
  }
  unsealed_on_ = open;
}

std::int64_t Contest::add(const RankedGame& entry) {
  const SharedRound known = board_.find_round(entry.origin.name());
  const bool is_secret = known ? is_sealed(*known) : entry.origin.name() == round_of(today());
  return (is_secret ? board_.add_sealed(entry) : board_.add({entry}).front()).entry.id;
}

void Contest::enter_now(const std::string& game) {
  const HostedGame kept = kept_.get(game);
  if (kept.entry == 0) {
    RankedGame entry = entry_of(kept);
    entry.observed = true;
    entry.first_attempt = kept.first_attempt;
    kept_.query("UPDATE games SET entry = ? WHERE id = ?", {add(entry), game});
  }
}

void Contest::enter(HostedGame& kept) {
  if (!kept.is_global() || kept.entry != 0 || !has_ended(kept)) return;
  const std::lock_guard lock(mutex_);
  if (unwritten_.empty()) entering_.clear();
  if (entering_.insert(kept.id).second) write([this, id = kept.id] { enter_now(id); });
  kept.entry = kept_.get(kept.id).entry;
}

void Contest::set_loss(const HostedGame& kept, std::int64_t loss_per_move) {
  write([this, id = kept.id, loss_per_move] {
    board_.set_loss(kept_.get(id).entry, loss_per_move, engine_.judge().info.model_sha256);
  });
}

void Contest::invite_policies(const SharedRound& round) {
  const std::lock_guard lock(mutex_);
  if (invited_.insert(round).second) waiting_.push_back(round);
}

bool Contest::enter_invited_policies() {
  std::unique_lock lock(mutex_);
  if (waiting_.empty()) return false;
  const SharedRound round = waiting_.back();
  std::vector<const Policy*> absent;
  for (const Served& served : engine_.policies()) {
    if (board_.database()
            .query("SELECT 1 FROM entries WHERE round = ? AND policy_sha256 = ?",
                   {round->id, played_by(served.info).policy_sha256})
            .empty())
      absent.push_back(served.policy.get());
  }
  waiting_.pop_back();
  lock.unlock();
  for (const Policy* policy : absent) {
    const SavedGame game = game_by(*policy, {.round = round}, {.move_cap = kLongestSavedGame});
    RankedGame entry = entry_of(game);
    entry.observed = true;
    review_entry(entry, engine_.judge(), 1);
    write([this, entry] { add(entry); });
  }
  return true;
}

}  // namespace drop7::web
