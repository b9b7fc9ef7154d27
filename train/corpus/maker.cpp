#include "train/corpus/maker.h"

#include <fmt/format.h>

#include "base/files/sha256.h"
#include "base/runs/line_journal.h"
#include "base/runtime/host.h"
#include "base/text/text.h"
#include "drop7/error.h"
#include "play/block.h"
#include "play/forfeit.h"
#include "search/record.h"
#include "search/spelling.h"

namespace drop7 {
namespace {

double number_within(const std::string& key, const std::string& text, double most) {
  const auto number = parse_real(text);
  if (!number || *number < 0 || *number > most) {
    throw UserError(
        fmt::format("a player's {} must be from 0 to {}, not {}", key, most, in_quotes(text)));
  }
  return *number;
}

std::optional<GameRecord> play_corpus_game(const Policy& policy, double random_share,
                                           std::uint32_t seed, GameSettings settings) {
  Mulberry32 random(mix(seed ^ 0x44455649));
  settings.impose = [&](int /*number*/, const Position& position) -> std::optional<int> {
    if (random.next() * 0x1p-32 >= random_share) return std::nullopt;
    return random_open_column(position.board, random);
  };
  std::optional<GameRecord> game = play_game(policy, seed, settings);
  if (game && game->forfeited())
    require_no_forfeits(policy.info().name + " on the seed " + seed_text(seed), {&*game, 1});
  return game;
}

std::string line_of(const SavedGame& game) {
  return fmt::format("{} {} {}", seed_text(game.seed()), to_hex(bytes_of(game.columns)),
                     to_hex(std::as_bytes(std::span(game.values))));
}

SavedGame moves_in(std::string_view line) {
  std::vector<std::string> words = split(line);
  words.resize(3);
  return {{parse_seed(words[0])}, {}, bytes_in_hex(words[1]), numbers_in_hex<float>(words[2])};
}

// Steps of the golden ratio spread each player's games evenly through the block.
std::size_t player_for(const std::vector<CorpusPlayer>& players, double total, std::uint64_t game) {
  double place = static_cast<std::uint32_t>(game * kGoldenStep) * 0x1p-32 * total;
  std::size_t player = 0;
  for (; player + 1 < players.size() && place >= players[player].share; ++player) {
    place -= players[player].share;
  }
  return player;
}

}  // namespace

CorpusPlayer parse_corpus_player(std::string_view text) {
  std::map<std::string, std::string> own = {{"random", "0"}, {"share", "1"}};
  CorpusPlayer player;
  apply_policy_text(player.policy, text, &own);
  player.random = number_within("random", own["random"], 1);
  player.share = number_within("share", own["share"], 1e9);
  return player;
}

std::vector<CorpusPlayer> published_players() {
  return {{{"fair-d1s5"}, 0.15, 18.75},
          {{"fair-d2s5"}, 0.08, 76},
          {{"fair-d3s5"}, 0.05, 5},
          {{"fair-d4s5"}, 0.03, 0.25}};
}

MixedGames::MixedGames(CorpusPlan plan) : plan_(std::move(plan)) {
  require_playable_block(plan_.seeds, plan_.allow_protected_seeds);
  for (const CorpusPlayer& player : plan_.players) {
    const PolicyInfo info = policies_.emplace_back(make_policy(player.policy))->info();
    infos_.push_back(player.record ? worded_as(*player.record, info) : info);
    total_share_ += player.share;
  }
  if (total_share_ == 0) throw UserError("there must be a player whose share is above 0");
}

CorpusHeader MixedGames::header() const {
  CorpusHeader header{plan_.seeds, {}};
  for (std::size_t i = 0; i < infos_.size(); ++i) {
    header.recipe +=
        fmt::format("{} random={} share={}\n", trim(infos_[i].name + " " + infos_[i].model_sha256),
                    plan_.players[i].random, plan_.players[i].share);
  }
  return header;
}

Node MixedGames::identity() const {
  Node node =
      Node::table({{"first_seed", seed_text(plan_.seeds.start)}, {"move_cap", plan_.move_cap}});
  Node& players = node.add("players", Node::list());
  for (std::size_t i = 0; i < infos_.size(); ++i) {
    players.push(Node::table({{"policy", policy_node(infos_[i])},
                              {"random", plan_.players[i].random},
                              {"share", plan_.players[i].share}}));
  }
  return node;
}

std::size_t MixedGames::index_for(std::uint32_t seed) const {
  return player_for(plan_.players, total_share_, seed - plan_.seeds.start);
}

std::string MixedGames::order() const {
  return to_json(Node::table({{"players", header().recipe},
                              {"seeds", to_text(plan_.seeds)},
                              {"move_cap", plan_.move_cap}}));
}

GamePlayer MixedGames::player() const {
  return {{.move_cap = plan_.move_cap,
           .allow_protected_seeds = plan_.allow_protected_seeds,
           .keep_moves = true,
           .keep_values = plan_.keep_values},
          [this](const Job& job, const GameSettings& settings) {
            const std::size_t index = index_for(job.seed);
            return play_corpus_game(*policies_[index], plan_.players[index].random, job.seed,
                                    settings);
          }};
}

void MixedGames::play(const std::function<void(const SavedGame&, const PolicyInfo&)>& visit,
                      const Cluster& cluster) const {
  SeedRange rest = plan_.seeds;
  const auto pass_on = [&](const SavedGame& game) { visit(game, infos_[index_for(game.seed())]); };
  std::optional<LineJournal> journal;
  if (!journal_.empty()) {
    journal.emplace(journal_, "drop7-moves", [&](std::string_view line) {
      if (stop_requested()) throw Interrupted(interruption_text(true));
      const SavedGame game = moves_in(line);
      if (rest.count == 0 || game.seed() != rest.start) return;
      pass_on(game);
      rest = {rest.start + 1, rest.count - 1};
    });
  }
  const auto deliver = [&](std::size_t /*arm*/, const GameRecord& game) {
    if (journal) journal->append(line_of(*game.played));
    pass_on(*game.played);
  };
  if (!run_block(player(), 1, rest, plan_.threads, "Playing", deliver, {&cluster, order()}))
    throw Interrupted(interruption_text(journal.has_value()));
}

void make_corpus(const MixedGames& games, const fs::path& path, const Cluster& cluster) {
  write_corpus(path, games.header(), [&](const VisitGame& add) {
    games.play([&](const SavedGame& game, const PolicyInfo& /*player*/) { add(game); }, cluster);
  });
}

}  // namespace drop7
