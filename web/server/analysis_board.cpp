#include <random>

#include "analysis/answers.h"
#include "play/saved/followed.h"
#include "web/pages/replay_frames.h"
#include "web/server/call.h"

namespace drop7::web {
namespace {

// About 2,000 moves.
constexpr std::size_t kMostDigits = 7000;

void require_few_digits(const std::string& digits) {
  if (digits.size() > kMostDigits)
    throw Refusal(Refusal::kTooLarge, "a game here has at most " + counted(kMostDigits, "digit") +
                                          " of columns, reveals and discs");
}

Followed followed_in(const Call& call) {
  require_few_digits(call.option("moves"));
  return follow(call.position(), call.option("moves"));
}

Node analyse_position(const Call& call) {
  const Served& served = call.policy();
  const Position position = call.position();
  return decision_node(served.info.name, position,
                       call.engine.decide(call.client, served, position));
}

// How a policy might go on after `column`.
Node line_of_play(const Call& call) {
  constexpr int kLineMoves = 6;
  const Served& served = call.policy();
  SavedGame line =
      line_from(call.position(), static_cast<int>(call.request.number("column", 0, kColumns - 1)),
                call.request.number("draw", 0, UINT16_MAX));
  line.player.name = served.info.name;
  line.played();  // which refuses a full column
  call.engine.play_on(call.client, served, line, kLineMoves);
  return replay_frames(line);
}

Node roll_position_out(const Call& call) {
  const Served* served = call.option("policy").empty() ? nullptr : &call.policy();
  return call.engine.rollout(call.client, served, call.position());
}

// With `deal`, any number that the digits leave open is drawn at random, and added to them.
Node follow_game(const Call& call) {
  constexpr std::array kAsks = {"column", "reveal", "disc", "nothing"};
  std::string digits = call.option("moves");
  Followed followed = followed_in(call);
  std::random_device random;
  while (!call.option("deal").empty() &&
         (followed.asks == Followed::kReveal || followed.asks == Followed::kDisc)) {
    digits += std::to_string(std::uniform_int_distribution(1, kDiscs)(random));
    followed = follow(call.position(), digits);
  }
  Board asked;
  asked.fill(followed.cover, 1);
  return Node::table({{"film", replay_frames(followed.game)},
                      {"digits", digits},
                      {"ends", Node::list(followed.ends)},
                      {"asks", kAsks.at(followed.asks)},
                      {"board", to_text(followed.board)},
                      {"cover", followed.cover == 0 ? Node() : Node(to_text(asked).find('1'))}});
}

Node review_followed(const Call& call) {
  const SavedGame game = followed_in(call).game;
  Review review;
  call.engine.think_long(call.client, [&] { review = call.engine.review(game); });
  return verdicts_node(review, 0, call.engine.judge().info.name);
}

Node file_of_followed(const Call& call) { return saved_game_node(followed_in(call).game); }

// Of the file in the body.
Node digits_of_file(const Call& call) {
  const std::string text = clean_text(call.request.body, "the file");
  return frames_and_digits(reading("the file", [&] { return parse_saved_game(text); }));
}

}  // namespace

Routes analysis_routes() {
  return {{"GET /api/analysis", analyse_position, "board next rise policy"},
          {"GET /api/line", line_of_play, "board next rise policy column draw"},
          {"GET /api/rollout", roll_position_out, "board next rise policy"},
          {"GET /api/follow", follow_game, "board next rise moves deal"},
          {"GET /api/review", review_followed, "board next rise moves"},
          {"GET /api/file", file_of_followed, "board next rise moves"},
          {"POST /api/file", digits_of_file}};
}

Node frames_and_digits(const SavedGame& game) {
  const std::string digits = digits_of(game);
  require_few_digits(digits);
  return Node::table({{"film", replay_frames(game)}, {"digits", digits}});
}

}  // namespace drop7::web
