#include "web/server/contest.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "analysis/leaderboard/leaderboard.h"
#include "play/ledger/ledger.h"
#include "search/registry.h"
#include "web/server/http.h"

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

}  // namespace

Contest::Contest(const fs::path& leaderboard, KeptGames& kept, const Engine& engine,
                 const std::string& featured, bool is_public)
    : board_(leaderboard, Leaderboard::kMake), kept_(kept), engine_(engine), is_public_(is_public) {
  SharedRound round = board_.round_for(featured);
  featured_ = kept_.round(id_for(round->id), [&] { return round; });
  if (!same_round(*featured_, *round))
    throw UserError(fmt::format("another round was served as {} already: give this one a new id",
                                in_quotes(round->id)));
}

std::vector<SharedRound> Contest::open_rounds() {
  const std::string day = utc_time_text().substr(0, 10);
  const std::string id = "day-" + day;
  const auto make = [&] {
    const std::lock_guard lock(mutex_);
    const SharedRound known = stored_round(board_.database(), id);
    return known ? known : secret_round(id, "The round of " + day);
  };
  return {featured_, kept_.round(id, make)};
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

Node Contest::ranking(const std::string& round) {
  constexpr int kTop = 100;
  const SharedRound open = round_called(round, open_rounds());
  const std::lock_guard lock(mutex_);
  const SharedRound known = board_.find_round(round);
  if (!known && !open)
    throw Refusal(Refusal::kNotFound, "the leaderboard has no round " + in_quotes(round));
  return ranking_node(board_.ranking((known ? known : open)->id, kTop));
}

SavedGame Contest::watch(const std::string& player, std::int64_t entry) {
  std::unique_lock lock(mutex_);
  SavedGame game = board_.entry(entry);
  lock.unlock();
  kept_.note_seen(player, game.origin.name());
  return game;
}

void Contest::take_name(const std::string& player, const std::string& typed) {
  constexpr std::size_t kLongestName = 60;
  const std::string name = join(split(entry_text(typed, "a name")), " ");
  if (name.empty() || name.size() > kLongestName)
    throw UserError(fmt::format("a name has 1 to {} bytes", kLongestName));
  const std::string lower = to_lower(name);
  const bool is_policy = std::ranges::count(policy_names(), lower) != 0 ||
                         std::ranges::any_of(engine_.policies(), [&](const Served& served) {
                           return to_lower(served.info.name) == lower;
                         });
  // On one's own machine, a person's entries from the command line are one's own.
  std::unique_lock lock(mutex_);
  const bool is_entered = !board_.database()
                               .query(
                                   "SELECT 1 FROM entries WHERE name = ? COLLATE NOCASE AND (kind "
                                   "= 'policy' OR ?) LIMIT 1",
                                   {name, std::int64_t{is_public_}})
                               .empty();
  lock.unlock();
  if (const std::string own = kept_.name_of(player); !own.empty())
    throw Refusal(Refusal::kConflict, fmt::format("you are {} already", in_quotes(own)));
  if (is_policy || is_entered ||
      kept_.query("INSERT OR IGNORE INTO players VALUES (?, ?) RETURNING 1", {player, name})
          .empty())
    throw Refusal(Refusal::kConflict, fmt::format("the name {} is taken", in_quotes(name)));
}

void Contest::enter(HostedGame& kept) {
  if (!kept.is_global() || kept.entry != 0 || !has_ended(kept)) return;
  RankedGame entry = entry_of(kept);
  entry.observed = true;
  entry.first_attempt = kept.first_attempt;
  std::unique_lock lock(mutex_);
  kept.entry = board_.add({entry}).front().entry.id;
  lock.unlock();
  kept_.query("UPDATE games SET entry = ? WHERE id = ?", {kept.entry, kept.id});
}

void Contest::set_loss(std::int64_t entry, std::int64_t loss_per_move) {
  const std::lock_guard lock(mutex_);
  board_.set_loss(entry, loss_per_move, engine_.judge().info.model_sha256);
}

void Contest::invite_policies(const SharedRound& round) {
  const std::lock_guard lock(mutex_);
  if (invited_.insert(round).second) waiting_.push_back(round);
}

bool Contest::enter_invited_policies() {
  std::unique_lock lock(mutex_);
  if (waiting_.empty()) return false;
  const SharedRound round = waiting_.back();
  waiting_.pop_back();
  for (const Served& served : engine_.policies()) {
    if (!board_.database()
             .query("SELECT 1 FROM entries WHERE round = ? AND policy_sha256 = ?",
                    {round->id, played_by(served.info).policy_sha256})
             .empty())
      continue;
    lock.unlock();
    const SavedGame game =
        game_by(*served.policy, {.round = round}, {.move_cap = kLongestSavedGame});
    RankedGame entry = entry_of(game);
    entry.observed = true;
    review_entry(entry, engine_.judge(), 1);
    lock.lock();
    board_.add({entry});
  }
  return true;
}

}  // namespace drop7::web
