#include "web/server/analysis_board.h"

#include "analysis/answers.h"
#include "play/saved/followed.h"
#include "web/pages/film.h"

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

}  // namespace

Node analyse_position(Engine& engine, const Call& call) {
  const Served& served = engine.policy(call.option("policy"));
  const Position position = call.position();
  return decision_node(served.info.name, position, engine.decide(call.client, served, position));
}

Node line_of_play(Engine& engine, const Call& call) {
  constexpr int kLineMoves = 6;
  const Served& served = engine.policy(call.option("policy"));
  SavedGame line =
      line_from(call.position(), static_cast<int>(call.request.number("column", 0, kColumns - 1)),
                call.request.number("draw", 0, UINT16_MAX));
  line.player.name = served.info.name;
  line.played();  // which refuses a full column
  engine.play_on(call.client, served, line, kLineMoves);
  return film_of(line);
}

Node roll_position_out(Engine& engine, const Call& call) {
  const std::string name = call.option("policy");
  return engine.rollout(call.client, name.empty() ? nullptr : &engine.policy(name),
                        call.position());
}

Node follow_game(const Call& call) {
  constexpr std::array kAsks = {"column", "reveal", "disc", "nothing"};
  const Followed followed = followed_in(call);
  Board asked;
  asked.fill(followed.cover, 1);
  return Node::table({{"film", film_of(followed.game)},
                      {"ends", Node::list(followed.ends)},
                      {"asks", kAsks.at(followed.asks)},
                      {"board", to_text(followed.board)},
                      {"cover", followed.cover == 0 ? Node() : Node(to_text(asked).find('1'))}});
}

Node review_followed(Engine& engine, const Call& call) {
  const SavedGame game = followed_in(call).game;
  Review review;
  engine.think_long(call.client, [&] { review = engine.review(game); });
  return verdicts_node(review, 0, engine.judge().info.name);
}

Node file_of_followed(const Call& call) { return saved_game_node(followed_in(call).game); }

Node digits_of_file(const Call& call) {
  const std::string text = clean_text(call.request.body, "the file");
  return film_and_digits(reading("the file", [&] { return parse_saved_game(text); }));
}

Node film_and_digits(const SavedGame& game) {
  const std::string digits = digits_of(game);
  require_few_digits(digits);
  return Node::table({{"film", film_of(game)}, {"digits", digits}});
}

}  // namespace drop7::web
