#include <fmt/format.h>

#include <cmath>
#include <ctime>
#include <random>

#include "play/ledger/ledger.h"
#include "play/saved/followed.h"
#include "web/pages/replay_frames.h"
#include "web/server/call.h"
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

Node state_node(const HostedGame& game, const Call& call) {
  Node node = standing_node(game);
  node.add("id", game.id);
  node.add("is_own", game.owner == call.player);
  node.add("round", game.is_global() ? Node(game.origin.name()) : Node());
  node.add("first_attempt", game.first_attempt);
  node.add("entry", game.entry);
  node.add("rival", game.rival.player.name);
  node.add("hints", game.aids.hints.size());
  node.add("undos", game.aids.undos.size());
  return node;
}

void require_going(const SavedGame& game) {
  if (has_ended(game)) throw Refusal(Refusal::kConflict, "the game is over");
}

// An action names the position that it was meant for: the number of the `move` to be made, and the
// `undos` so far. So one that is sent twice, or from a tab that is behind, does nothing.
void require_meant_position(const Node& asked, const SavedGame& game) {
  const auto differs = [&](const char* key, std::size_t count) {
    return asked.find(key) != nullptr && std::cmp_not_equal(asked.at(key).integer(), count);
  };
  if (differs("move", game.moves() + 1) || differs("undos", game.aids.undos.size()))
    throw Refusal(Refusal::kConflict,
                  "the game has gone on elsewhere, perhaps in another tab, so that was not done");
  require_going(game);
}

void note_aid(std::vector<Aid>& aids, const Aid& aid) {
  if (aids.size() >= kDefaultMoveCap)
    throw UserError(fmt::format("a game may have {} hints, and as many undos", kDefaultMoveCap));
  aids.push_back(aid);
}

HostedGame own_game(const Call& call) {
  HostedGame game = call.kept.get(call.id);
  if (game.owner != call.player)
    throw Refusal(Refusal::kForbidden, "that is another player's game");
  return game;
}

HostedGame own_casual_game(const Call& call, const char* aid) {
  HostedGame game = own_game(call);
  if (game.is_global())
    throw Refusal(Refusal::kForbidden, fmt::format("the global game has no {}", aid));
  return game;
}

HostedGame visible_game(const Call& call) {
  HostedGame game = call.kept.get(call.id);
  if (game.is_global() && game.owner != call.player) {
    if (!has_ended(game))
      throw Refusal(Refusal::kForbidden, "that global game is still being played");
    call.kept.note_watched(call.player, game.origin.name());
  }
  call.contest.enter(game);  // in case a kill came between its last move and its entry
  return game;
}

void keep_review(const Services& site, HostedGame& game) {
  site.contest.enter(game);
  const Review review = site.engine.review(game);
  if (stop_requested()) throw Interrupted(interruption_text(false));
  game.verdicts =
      to_json_line(verdicts_node(review, 0, site.engine.judge().info.name).without("charts"));
  if (game.is_global()) site.contest.set_loss(game, std::llround(mean_loss(review.losses()).mean));
  site.kept.together([&] {
    site.kept.query("UPDATE games SET verdicts = ?, loss = ? WHERE id = ?",
                    {game.verdicts, static_cast<std::int64_t>(review.games[0].loss()), game.id});
    for (const Mistake& mistake : review.worst) {
      const ReviewedMove& move = review.move_of(mistake);
      site.kept.query(
          "INSERT OR IGNORE INTO puzzles (player, game, move, position, played, better, loss) "
          "VALUES (?, ?, ?, ?, ?, ?, ?)",
          {game.owner, game.id, std::int64_t{move.played.number + 1}, to_text(move.played.before),
           std::int64_t{move.played.decision.column}, std::int64_t{move.better},
           std::int64_t{std::llround(mistake.loss)}});
    }
  });
}

// A player's unfinished game on a round goes on.
Node begin_game(const Call& call) {
  call.require_key();
  const Node asked = call.body();
  asked.allow_only({"round", "rival"});
  HostedGame game{{}, new_secret().substr(0, 20), call.player, utc_time_text()};
  const Node* rival = asked.find("rival");
  const Node* id = asked.find("round");
  if (id == nullptr) {
    if (rival != nullptr) game.rival.player.name = call.engine.policy(rival->text()).info.name;
    game.origin.seed = kSpentSeeds[std::random_device()() % kSpentSeeds.count];
    call.kept.put(game);
    return state_node(game, call);
  }
  if (rival != nullptr) throw UserError("the global game has no rival");
  game.origin.round = round_called(id->text(), call.contest.open_rounds());
  if (!game.is_global())
    throw Refusal(Refusal::kConflict,
                  fmt::format("the round {} is not open", in_quotes(id->text())));
  if (call.kept.name_of(call.player).empty())
    throw UserError("the global game needs your name first");
  call.kept.together([&] {
    const auto going =
        call.kept.query("SELECT id FROM games WHERE player = ? AND round = ? AND NOT is_over",
                        {call.player, game.origin.name()});
    if (!going.empty()) {
      game = call.kept.get(going[0][0]);
      return;
    }
    game.first_attempt = call.kept.note_seen(call.player, game.origin.name());
    call.kept.put(game);
  });
  call.contest.invite_policies(game.origin.round);
  return state_node(game, call);
}

Node show_game(const Call& call) {
  const HostedGame game = visible_game(call);
  Node node = state_node(game, call);
  node.add("film", replay_frames(game));
  node.add("digits", digits_of(game));
  if (game.entry != 0) node.add("placing", call.contest.placing(game));
  return node;
}

Node make_move(const Call& call) {
  const Node asked = call.body();
  const auto column = static_cast<int>(asked.at("column").integer(0, kColumns - 1));
  asked.at("move");  // which is required
  HostedGame game;
  Node frames;
  call.kept.together([&] {
    game = own_game(call);
    require_meant_position(asked, game);
    AnyGame standing = game.standing();
    frames = play_in_frames(standing, column);
    game.add(column);
    call.kept.put(game);
  });
  call.contest.enter(game);
  Node node = state_node(game, call);
  node.add("move", frames);
  return node;
}

Node undo_move(const Call& call) {
  HostedGame game;
  call.kept.together([&] {
    game = own_casual_game(call, "undo");
    require_meant_position(call.body(), game);
    if (game.moves() == 0) throw Refusal(Refusal::kConflict, "there is no move to undo");
    note_aid(game.aids.undos, game.take_back());
    call.kept.put(game);
  });
  return state_node(game, call);
}

Node give_hint(const Call& call) {
  const HostedGame asked = own_casual_game(call, "hints");
  require_meant_position(call.body(), asked);
  const Position position = asked.standing().position();
  const Served& served = call.policy();
  const Decision decision = call.engine.decide(call.client, served, position);
  call.kept.together([&] {
    HostedGame game = own_game(call);
    if (game.columns != asked.columns) throw Refusal(Refusal::kConflict, "the game has moved on");
    note_aid(game.aids.hints, {game.moves() + 1, position, decision.column});
    call.kept.put(game);
  });
  return Node::table({{"policy", served.info.name},
                      {"column", decision.column},
                      {"depth", decision.depth},
                      {"values", Node::list(decision.values)}});
}

// The rival's move with the number in the address, or its last.
Node show_rival(const Call& call) {
  const HostedGame game = own_game(call);
  SavedGame rival = game.rival;
  if (rival.player.name.empty()) throw UserError("this game has no rival");
  // It may not show a disc that its player has still to get.
  const auto moves = static_cast<int>(
      call.request.number("move", 0, has_ended(game) ? kDefaultMoveCap : game.moves()));
  if (rival.moves() < moves) {
    call.engine.play_on(call.client, call.engine.policy(rival.player.name), rival, moves);
    call.kept.query(
        "UPDATE games SET rivals_columns = ?1 WHERE id = ?2 AND length(rivals_columns) < "
        "length(?1)",
        {rival.digits(), game.id});
  }
  rival.columns.resize(std::min(rival.moves(), moves));
  return standing_node(rival);
}

// As far as it has been played. It is shown only once its player's own game is over.
Node watch_rival(const Call& call) {
  const HostedGame game = own_game(call);
  if (!has_ended(game))
    throw Refusal(Refusal::kConflict, "a rival's game is shown once yours is over");
  if (game.rival.player.name.empty()) throw UserError("this game has no rival");
  return frames_and_digits(game.rival);
}

Node review_game(const Call& call) {
  HostedGame game = visible_game(call);
  if (!has_ended(game)) throw Refusal(Refusal::kConflict, "a game is reviewed once it is over");
  if (game.verdicts.empty()) call.engine.think_long(call.client, [&] { keep_review(call, game); });
  return with_charts(parse_json(game.verdicts), game.played());
}

Node file_of_game(const Call& call) {
  const HostedGame game = visible_game(call);
  // A file only names a gauntlet, but would hold any other round whole.
  const bool is_secret =
      game.is_global() && std::ranges::count(gauntlets(), game.origin.round) == 0;
  return saved_game_node(is_secret ? as_seen(game) : SavedGame(game));
}

}  // namespace

Routes play_routes() {
  return {{"POST /api/games", begin_game, "", true},
          {"GET /api/games/*", show_game},
          {"POST /api/games/*/move", make_move},
          {"POST /api/games/*/undo", undo_move},
          {"POST /api/games/*/hint", give_hint, "policy"},
          {"GET /api/games/*/rival", show_rival, "move"},
          {"GET /api/games/*/rivals-game", watch_rival},
          {"GET /api/games/*/review", review_game},
          {"GET /api/games/*/file", file_of_game}};
}

bool finish_left_game(const Services& site) {
  constexpr std::int64_t kPatienceSeconds = 30;
  const auto left = site.kept.query(
      "SELECT id FROM games WHERE is_over AND verdicts = '' AND changed < ? LIMIT 1",
      {std::time(nullptr) - kPatienceSeconds});
  if (left.empty()) return false;
  HostedGame game = site.kept.get(left[0][0]);
  keep_review(site, game);
  return true;
}

}  // namespace drop7::web
