// The games of a block, each by one of several players, who may also move at random.
#pragma once

#include "play/jobs/block_job.h"

namespace drop7 {

struct MixedPlayer {
  PolicySpec policy{};
  double random = 0;  // the share of its moves that go to an open column at random
  double share = 1;   // of the games, relative to the other players'
};

// Each text is a policy's (see search/spelling.h) with two more settings, like
// "fair-d2s5 random=0.08 share=3". Throws UserError.
std::vector<MixedPlayer> parse_mixed_players(const std::vector<std::string>& texts);

using VisitGame = std::function<void(const SavedGame&)>;

// Every member throws UserError.
class MixedGames {
 public:
  // Enters the players in the run's record. The games keep their moves.
  MixedGames(std::vector<MixedPlayer> mix, GameSettings settings, KeptRun& run);

  const std::vector<Player>& players() const { return players_; }
  // A line for each player.
  std::string recipe() const;

  // Visits the games in seed order, and plays none that the run has kept. Throws Interrupted.
  void play(const SeedRange& seeds, int threads, KeptRun& run, const VisitGame& visit) const;
  // For a rank that follows.
  GamePlayer player(const Node& order) const {
    return player_from(order.at("first_seed").parsed(parse_seed));
  }

 private:
  std::size_t index_for(std::uint32_t game) const;
  GamePlayer player_from(std::uint32_t first_seed) const;

  std::vector<MixedPlayer> mix_;
  GameSettings settings_;
  std::vector<Player> players_;
  double total_share_ = 0;
};

}  // namespace drop7
