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

Node standing_node(const SavedGame& game) {
  const AnyGame standing = game.standing();
  return Node::table({{"position", position_node(standing.position())},
                      {"score", standing.score()},
                      {"moves", game.moves()},
                      {"is_over", has_ended(game)}});
}

Node state_node(const HostedGame& kept, const Call& call) {
  Node node = standing_node(kept);
  node.add("id", kept.id);
  node.add("is_own", kept.owner == call.player);
  node.add("round", kept.is_global() ? Node(kept.origin.name()) : Node());
  node.add("first_attempt", kept.first_attempt);
  node.add("entry", kept.entry);
  node.add("rival", kept.rival.player.name);
  node.add("hints", kept.aids.hints.size());
  node.add("undos", kept.aids.undos.size());
  return node;
}

void require_going(const SavedGame& game) {
  if (has_ended(game)) throw Refusal(Refusal::kConflict, "the game is over");
}

void note_aid(std::vector<Aid>& aids, const Aid& aid) {
  if (aids.size() >= kDefaultMoveCap)
    throw UserError(fmt::format("a game may have {} hints, and as many undos", kDefaultMoveCap));
  aids.push_back(aid);
}

}  // namespace

Node PlayRoom::begin(const Call& call) {
  const Node asked = call.body();
  asked.allow_only({"round", "rival"});
  HostedGame kept{{}, new_secret().substr(0, 20), call.player, utc_time_text()};
  const Node* rival = asked.find("rival");
  const Node* id = asked.find("round");
  if (id == nullptr) {
    if (rival != nullptr) kept.rival.player.name = engine_.policy(rival->text()).info.name;
    kept.origin.seed = kSpentSeeds[std::random_device()() % kSpentSeeds.count];
    kept_.put(kept);
    return state_node(kept, call);
  }
  if (rival != nullptr) throw UserError("the global game has no rival");
  kept.origin.round = round_called(id->text(), contest_.open_rounds());
  if (!kept.is_global())
    throw Refusal(Refusal::kConflict,
                  fmt::format("the round {} is not open", in_quotes(id->text())));
  if (kept_.name_of(call.player).empty()) throw UserError("the global game needs your name first");
  kept_.together([&] {
    const auto going =
        kept_.query("SELECT id FROM games WHERE player = ? AND round = ? AND NOT is_over",
                    {call.player, kept.origin.name()});
    if (!going.empty()) {
      kept = kept_.get(going[0][0]);
      return;
    }
    kept.first_attempt = kept_.note_seen(call.player, kept.origin.name());
    kept_.put(kept);
  });
  contest_.invite_policies(kept.origin.round);
  return state_node(kept, call);
}

Node PlayRoom::show(const Call& call) {
  const HostedGame kept = visible_game(call);
  Node node = state_node(kept, call);
  node.add("film", film_of(kept));
  node.add("digits", digits_of(kept));
  return node;
}

Node PlayRoom::move(const Call& call) {
  const Node asked = call.body();
  const auto column = static_cast<int>(asked.at("column").integer(0, kColumns - 1));
  HostedGame kept;
  Node filmed;
  kept_.together([&] {
    kept = own_game(call);
    require_going(kept);
    // So that a request that is sent twice, or from a stale tab, plays nothing.
    if (asked.at("move").integer() != kept.moves() + 1)
      throw Refusal(Refusal::kConflict, fmt::format("the game is at move {}", kept.moves() + 1));
    AnyGame standing = kept.standing();
    filmed = play_filmed(standing, column);
    kept.add(column);
    kept_.put(kept);
  });
  contest_.enter(kept);
  Node node = state_node(kept, call);
  node.add("move", filmed);
  return node;
}

Node PlayRoom::undo(const Call& call) {
  HostedGame kept;
  kept_.together([&] {
    kept = own_casual_game(call, "undo");
    require_going(kept);
    if (kept.moves() == 0) throw Refusal(Refusal::kConflict, "there is no move to undo");
    note_aid(kept.aids.undos, kept.take_back());
    kept_.put(kept);
  });
  return state_node(kept, call);
}

Node PlayRoom::hint(const Call& call) {
  const HostedGame asked = own_casual_game(call, "hints");
  require_going(asked);
  const Position position = asked.standing().position();
  const Served& served = engine_.policy(call.option("policy"));
  const Decision decision = engine_.decide(call.client, served, position);
  kept_.together([&] {
    HostedGame kept = own_game(call);
    if (kept.columns != asked.columns) throw Refusal(Refusal::kConflict, "the game has moved on");
    note_aid(kept.aids.hints, {kept.moves() + 1, position, decision.column});
    kept_.put(kept);
  });
  return Node::table({{"policy", served.info.name},
                      {"column", decision.column},
                      {"values", Node::list(decision.values)}});
}

Node PlayRoom::rival(const Call& call) {
  const HostedGame kept = own_game(call);
  SavedGame game = kept.rival;
  if (game.player.name.empty()) throw UserError("this game has no rival");
  // It may not show a disc that its player has still to get.
  const auto moves = static_cast<int>(
      call.request.number("move", 0, has_ended(kept) ? kDefaultMoveCap : kept.moves()));
  if (game.moves() < moves) {
    engine_.play_on(call.client, engine_.policy(game.player.name), game, moves);
    kept_.query(
        "UPDATE games SET rivals_columns = ?1 WHERE id = ?2 AND length(rivals_columns) < "
        "length(?1)",
        {game.digits(), kept.id});
  }
  game.columns.resize(std::min(game.moves(), moves));
  return standing_node(game);
}

Node PlayRoom::review(const Call& call) {
  HostedGame kept = visible_game(call);
  if (!has_ended(kept)) throw Refusal(Refusal::kConflict, "a game is reviewed once it is over");
  if (kept.verdicts.empty()) engine_.think_long(call.client, [&] { keep_review(kept); });
  return parse_json(kept.verdicts);
}

Node PlayRoom::file(const Call& call) {
  const HostedGame kept = visible_game(call);
  // A file only names a gauntlet, but would hold any other round whole.
  const bool is_secret =
      kept.is_global() && std::ranges::count(gauntlets(), kept.origin.round) == 0;
  return saved_game_node(is_secret ? as_seen(kept) : SavedGame(kept));
}

bool PlayRoom::finish_left_game() {
  constexpr std::int64_t kPatienceSeconds = 30;
  const auto left =
      kept_.query("SELECT id FROM games WHERE is_over AND verdicts = '' AND changed < ? LIMIT 1",
                  {std::time(nullptr) - kPatienceSeconds});
  if (left.empty()) return false;
  HostedGame kept = kept_.get(left[0][0]);
  keep_review(kept);
  return true;
}

HostedGame PlayRoom::own_game(const Call& call) {
  HostedGame kept = kept_.get(call.id);
  if (kept.owner != call.player)
    throw Refusal(Refusal::kForbidden, "that is another player's game");
  return kept;
}

HostedGame PlayRoom::own_casual_game(const Call& call, const char* aid) {
  HostedGame kept = own_game(call);
  if (kept.is_global())
    throw Refusal(Refusal::kForbidden, fmt::format("the global game has no {}", aid));
  return kept;
}

HostedGame PlayRoom::visible_game(const Call& call) {
  HostedGame kept = kept_.get(call.id);
  if (kept.is_global() && kept.owner != call.player) {
    if (!has_ended(kept))
      throw Refusal(Refusal::kForbidden, "that global game is still being played");
    kept_.note_seen(call.player, kept.origin.name());
  }
  contest_.enter(kept);  // in case a kill came between its last move and its entry
  return kept;
}

void PlayRoom::keep_review(HostedGame& kept) {
  contest_.enter(kept);
  const Review review = engine_.review(kept);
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
          {kept.owner, kept.id, std::int64_t{move.played.number + 1}, to_text(move.played.before),
           std::int64_t{move.played.decision.column}, std::int64_t{move.better},
           std::int64_t{std::llround(mistake.loss)}});
    }
  });
}

}  // namespace drop7::web
