// The games that people play here, from the first move to the review.
#pragma once

#include "web/server/call.h"
#include "web/server/contest.h"

namespace drop7::web {

// Thread-safe. Each member with a Call answers a route, about the game with the call's id.
class PlayRoom {
 public:
  PlayRoom(KeptGames& kept, Engine& engine, Contest& contest)
      : kept_(kept), engine_(engine), contest_(contest) {}

  // A player's unfinished game on a round goes on.
  Node begin(const Call& call);
  Node show(const Call& call);
  Node move(const Call& call);
  Node undo(const Call& call);
  Node hint(const Call& call);
  // The rival's move with the number in the address, or its last.
  Node rival(const Call& call);
  Node review(const Call& call);
  Node file(const Call& call);

  // Enters and reviews one finished game whose player has left. Returns false if there is none.
  bool finish_left_game();

 private:
  HostedGame own_game(const Call& call);
  HostedGame own_casual_game(const Call& call, const char* aid);
  HostedGame visible_game(const Call& call);
  void keep_review(HostedGame& kept);

  KeptGames& kept_;
  Engine& engine_;
  Contest& contest_;
};

}  // namespace drop7::web
