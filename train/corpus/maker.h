#pragma once

#include <string_view>
#include <vector>

#include "base/text/document.h"
#include "play/cluster.h"
#include "search/policies.h"
#include "train/corpus/corpus.h"

namespace drop7 {

struct CorpusPlayer {
  PolicySpec policy;
  double random = 0;                   // the share of its moves that go to an open column at random
  double share = 1;                    // of the games, relative to the other players'
  std::optional<PolicyInfo> record{};  // of a run that goes on, whose words for it stay
};

// A policy's text (see search/spelling.h) with two more settings, like "fair-d2s5 random=0.08
// share=3". Throws UserError.
CorpusPlayer parse_corpus_player(std::string_view text);

// The published mix: the fair leaf with five strata at depths 1 to 4, three games in four at
// depth 2.
std::vector<CorpusPlayer> published_players();

struct CorpusPlan {
  std::vector<CorpusPlayer> players;
  SeedRange seeds;
  int move_cap = kDefaultMoveCap;
  int threads = 1;  // changes no game
  bool allow_protected_seeds = false;
  bool keep_values = false;
};

// A plan's games, each by one of its players.
class MixedGames {
 public:
  // Throws UserError.
  explicit MixedGames(CorpusPlan plan);

  CorpusHeader header() const;
  // All that decides the games, but for how many they are.
  Node identity() const;
  const std::vector<PolicyInfo>& players() const { return infos_; }
  // So that none is played twice. The file must be for the same identity.
  void keep_in(fs::path journal) { journal_ = std::move(journal); }
  // In seed order. Throws UserError or Interrupted.
  void play(const std::function<void(const SavedGame&, const PolicyInfo& player)>& visit,
            const Cluster& cluster = {}) const;
  // For the other ranks.
  void follow(const Cluster& cluster) const { cluster.follow(order(), player(), plan_.threads); }

 private:
  std::size_t index_for(std::uint32_t seed) const;
  GamePlayer player() const;
  std::string order() const;

  CorpusPlan plan_;
  std::vector<std::shared_ptr<const Policy>> policies_;
  std::vector<PolicyInfo> infos_;
  double total_share_ = 0;
  fs::path journal_;
};

// Throws UserError or Interrupted.
void make_corpus(const MixedGames& games, const fs::path& path, const Cluster& cluster = {});

}  // namespace drop7
