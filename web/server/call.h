// A request to the API, and the routes that answer it.
#pragma once

#include "drop7/typed.h"
#include "web/server/contest.h"
#include "web/server/http.h"

namespace drop7::web {

// What all requests share. Each part is thread-safe.
struct Services {
  Engine& engine;
  KeptGames& kept;
  Contest& contest;
};

struct Call : Services {
  const Request& request;
  std::string client;  // as the limits count them
  std::string player;  // the SHA-256 of their key
  std::string id;      // what stands for the * of its route
  bool has_key;        // if not, `player` is someone new, and known to nobody

  void require_key() const {
    if (!has_key)
      throw Refusal(Refusal::kForbidden, "this needs the cookie that /api/player gives");
  }

  Node body() const { return parse_json(clean_text(request.body, "the request's body")); }
  // Empty if there is none.
  std::string option(const std::string& name) const {
    return request.query.contains(name) ? request.query.at(name) : "";
  }
  Position position() const {
    return typed_position(request.parameter("board"), request.parameter("next"),
                          request.parameter("rise"));
  }
  const Served& policy() const { return engine.policy(option("policy")); }
};

struct Route {
  const char* pattern;  // the method, and the path with a * for an id
  std::function<Node(const Call&)> answer;
  const char* parameters = "";  // those that its address may have, with spaces between
  bool adds_row = false;        // to a file, so that it counts as several requests
};
using Routes = std::vector<Route>;

// The analysis board, which keeps nothing: a position is `board`, `next` and `rise` in the address,
// and a game from it is `moves`, in the digits of play/saved/followed.h.
Routes analysis_routes();
// For a game that is only watched.
Node frames_and_digits(const SavedGame& game);

// The games that people play here, from the first move to the review.
Routes play_routes();
// Enters and reviews one finished game whose player has left. Returns false if there is none.
bool finish_left_game(const Services& site);

// What a player has to learn from: their games so far, and their mistakes as puzzles.
Routes learning_routes();

// The files inside the program: the one page, at each of its addresses, and what it loads.
std::optional<Response> shell_file(const std::string& path);

}  // namespace drop7::web
