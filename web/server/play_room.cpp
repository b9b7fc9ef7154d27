#include "web/server/play_room.h"

#include <fmt/format.h>

#include <cmath>
#include <ctime>
#include <random>

#include "play/ledger/ledger.h"
#include "play/saved/followed.h"
#include "web/pages/film.h"
#include "web/server/guard.h"

namespace drop7::web {
namespace {

Node state_node(const KeptGame& kept, const Call& call) {
  const Standing standing(kept.game);
  return Node::table({{"id", kept.id},
                      {"is_own", kept.player == call.player},
                      {"round", kept.is_global() ? Node(kept.game.origin.name()) : Node()},
                      {"first_attempt", kept.first_attempt},
                      {"entry", kept.entry},
                      {"rival", kept.rival},
                      {"position", position_node(standing.game.position())},
                      {"score", standing.score},
                      {"moves", standing.game.moves()},
                      {"is_over", standing.is_over},
                      {"hints", kept.game.aids.hints.size()},
                      {"undos", kept.game.aids.undos.size()}});
}

void require_going(const Standing& standing) {
  if (standing.is_over) throw Refusal(Refusal::kConflict, "the game is over");
}

void note_aid(std::vector<Aid>& aids, const Standing& standing, int column) {
  if (aids.size() >= kDefaultMoveCap)
    throw UserError(fmt::format("a game may have {} hints, and as many undos", kDefaultMoveCap));
  aids.push_back({standing.game.moves() + 1, standing.game.position(), column});
}

}  // namespace

Node PlayRoom::begin(const Call& call) {
  const Node asked = call.body();
  asked.allow_only({"round", "rival"});
  KeptGame kept{new_secret().substr(0, 20), call.player, {}, utc_time_text()};
  const Node* rival = asked.find("rival");
  const Node* id = asked.find("round");
  if (id == nullptr) {
    if (rival != nullptr) kept.rival = engine_.policy(rival->text()).info.name;
    kept.game.origin.seed = kSpentSeeds[std::random_device()() % kSpentSeeds.count];
    kept_.put(kept);
    return state_node(kept, call);
  }
  if (rival != nullptr) throw UserError("the global game has no rival");
  for (const SharedRound& round : contest_.open_rounds()) {
    if (slug(round->id, "round") == id->text()) kept.game.origin.round = round;
  }
  if (!kept.is_global())
    throw Refusal(Refusal::kConflict,
                  fmt::format("the round {} is not open", in_quotes(id->text())));
  if (kept_.name_of(call.player).empty()) throw UserError("the global game needs your name first");
  kept_.together([&] {
    const auto going =
        kept_.query("SELECT id FROM games WHERE player = ? AND round = ? AND NOT is_over",
                    {call.player, id->text()});
    if (!going.empty()) {
      kept = kept_.get(going[0][0]);
      return;
    }
    kept.first_attempt = kept_.note_seen(call.player, id->text());
    kept_.put(kept);
  });
  contest_.invite_policies(kept.game.origin.round);
  return state_node(kept, call);
}

Node PlayRoom::show(const Call& call) {
  const KeptGame kept = visible_game(call);
  Node node = state_node(kept, call);
  node.add("film", film_of(kept.game));
  node.add("digits", digits_of(kept.game));
  return node;
}

Node PlayRoom::move(const Call& call) {
  const Node asked = call.body();
  const auto column = static_cast<int>(asked.at("column").integer(0, kColumns - 1));
  KeptGame kept;
  Node filmed;
  kept_.together([&] {
    kept = own_game(call);
    Standing standing(kept.game);
    require_going(standing);
    // So that a request that is sent twice, or from a stale tab, plays nothing.
    if (asked.at("move").integer() != standing.game.moves() + 1)
      throw Refusal(Refusal::kConflict,
                    fmt::format("the game is at move {}", standing.game.moves() + 1));
    filmed = play_filmed(standing.game, column);
    kept.game.moves.add(column);
    kept_.put(kept);
  });
  contest_.enter(kept);
  Node node = state_node(kept, call);
  node.add("move", filmed);
  return node;
}

Node PlayRoom::undo(const Call& call) {
  KeptGame kept;
  kept_.together([&] {
    kept = own_casual_game(call, "undo");
    require_going(Standing(kept.game));
    std::string& columns = kept.game.moves.columns;
    if (columns.empty()) throw Refusal(Refusal::kConflict, "there is no move to undo");
    const int column = kept.game.moves.column(columns.size() - 1);
    columns.pop_back();
    note_aid(kept.game.aids.undos, Standing(kept.game), column);
    kept_.put(kept);
  });
  return state_node(kept, call);
}

Node PlayRoom::hint(const Call& call) {
  KeptGame kept = own_casual_game(call, "hints");
  const SavedGame asked = kept.game;
  const Standing standing(asked);
  require_going(standing);
  const Served& served = engine_.policy(call.option("policy"));
  const Decision decision = engine_.decide(call.client, served, standing.game.position());
  kept_.together([&] {
    kept = own_game(call);
    if (kept.game.moves.columns != asked.moves.columns)
      throw Refusal(Refusal::kConflict, "the game has moved on");
    note_aid(kept.game.aids.hints, standing, decision.column);
    kept_.put(kept);
  });
  return Node::table({{"policy", served.info.name},
                      {"column", decision.column},
                      {"values", Node::list(decision.values)}});
}

Node PlayRoom::rival(const Call& call) {
  const KeptGame kept = own_game(call);
  if (kept.rival.empty()) throw UserError("this game has no rival");
  // It may not show a disc that its player has still to get.
  const Standing own(kept.game);
  const auto moves = static_cast<int>(
      call.request.number("move", 0, own.is_over ? kDefaultMoveCap : own.game.moves()));
  SavedGame game{kept.game.origin, {}, kept.rivals_moves};
  if (std::ssize(game.moves.columns) < moves) {
    engine_.play_on(call.client, engine_.policy(kept.rival), game, moves);
    kept_.query(
        "UPDATE games SET rivals_columns = ?1 WHERE id = ?2 AND length(rivals_columns) < "
        "length(?1)",
        {game.columns(), kept.id});
  }
  game.moves.columns.resize(std::min<std::size_t>(game.moves.columns.size(), moves));
  const Standing standing(game);
  return Node::table({{"position", position_node(standing.game.position())},
                      {"score", standing.score},
                      {"moves", standing.game.moves()},
                      {"is_over", standing.is_over}});
}

Node PlayRoom::review(const Call& call) {
  KeptGame kept = visible_game(call);
  if (!Standing(kept.game).is_over)
    throw Refusal(Refusal::kConflict, "a game is reviewed once it is over");
  if (kept.verdicts.empty()) engine_.think_long(call.client, [&] { keep_review(kept); });
  return parse_json(kept.verdicts);
}

Node PlayRoom::file(const Call& call) {
  const KeptGame kept = visible_game(call);
  // A file only names a gauntlet, but would hold any other round whole.
  const bool is_secret =
      kept.is_global() && std::ranges::count(gauntlets(), kept.game.origin.round) == 0;
  return saved_game_node(is_secret ? as_seen(kept.game) : kept.game);
}

bool PlayRoom::finish_left_game() {
  constexpr std::int64_t kPatienceSeconds = 30;
  const auto left =
      kept_.query("SELECT id FROM games WHERE is_over AND verdicts = '' AND changed < ? LIMIT 1",
                  {std::time(nullptr) - kPatienceSeconds});
  if (left.empty()) return false;
  KeptGame kept = kept_.get(left[0][0]);
  keep_review(kept);
  return true;
}

KeptGame PlayRoom::own_game(const Call& call) {
  KeptGame kept = kept_.get(call.id);
  if (kept.player != call.player)
    throw Refusal(Refusal::kForbidden, "that is another player's game");
  return kept;
}

KeptGame PlayRoom::own_casual_game(const Call& call, const char* aid) {
  KeptGame kept = own_game(call);
  if (kept.is_global())
    throw Refusal(Refusal::kForbidden, fmt::format("the global game has no {}", aid));
  return kept;
}

KeptGame PlayRoom::visible_game(const Call& call) {
  KeptGame kept = kept_.get(call.id);
  if (kept.is_global() && kept.player != call.player) {
    if (!Standing(kept.game).is_over)
      throw Refusal(Refusal::kForbidden, "that global game is still being played");
    kept_.note_seen(call.player, kept.game.origin.name());
  }
  contest_.enter(kept);  // in case a kill came between its last move and its entry
  return kept;
}

void PlayRoom::keep_review(KeptGame& kept) {
  contest_.enter(kept);
  const Review review = engine_.review(kept.game);
  if (stop_requested()) throw Interrupted(interruption_text(false));
  kept.verdicts = to_json_line(verdicts_node(review, 0, engine_.judge().info.name));
  if (kept.entry != 0) contest_.set_loss(kept.entry, std::llround(mean_loss(review.losses()).mean));
  kept_.together([&] {
    kept_.query("UPDATE games SET verdicts = ?, loss = ? WHERE id = ?",
                {kept.verdicts, static_cast<std::int64_t>(review.games[0].loss()), kept.id});
    for (const Mistake& mistake : review.worst) {
      const ReviewedMove& move = review.move_of(mistake);
      kept_.query(
          "INSERT OR IGNORE INTO puzzles (player, game, move, position, played, better, loss) "
          "VALUES (?, ?, ?, ?, ?, ?, ?)",
          {kept.player, kept.id, std::int64_t{move.played.number + 1}, to_text(move.played.before),
           std::int64_t{move.played.decision.column}, std::int64_t{move.better},
           std::int64_t{std::llround(mistake.loss)}});
    }
  });
}

}  // namespace drop7::web
