#include "train/corpus/maker.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files/lock.h"
#include "base/runtime/host.h"
#include "base/text/text.h"
#include "drop7/error.h"
#include "play/block.h"
#include "play/forfeit.h"
#include "policy/spelling.h"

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

void make_corpus(const CorpusPlan& plan, const std::filesystem::path& path,
                 const std::function<void()>& opening) {
  require_playable_block(plan.seeds, plan.allow_protected_seeds);
  CorpusHeader header{plan.seeds, {}};
  std::vector<std::shared_ptr<const Policy>> policies;
  double total = 0;
  for (const CorpusPlayer& player : plan.players) {
    const PolicyInfo info = policies.emplace_back(make_policy(player.policy))->info();
    header.recipe +=
        fmt::format("{} random={} share={}\n", trim(info.name + " " + info.model_sha256),
                    player.random, player.share);
    total += player.share;
  }
  if (total == 0) throw UserError("a corpus needs a player whose share is above 0");
  const OutputLock lock = lock_output_file(path, false);
  if (opening) opening();

  const GamePlayer player{
      {.move_cap = plan.move_cap,
       .allow_protected_seeds = plan.allow_protected_seeds,
       .keep_moves = true},
      [&](const Job& job, const GameSettings& settings) {
        const std::size_t index = player_for(plan.players, total, job.seed - plan.seeds.start);
        return play_corpus_game(*policies[index], plan.players[index].random, job.seed, settings);
      }};
  write_corpus(path, header, [&](const VisitGame& add) {
    const auto deliver = [&](std::size_t /*arm*/, const GameRecord& game) { add(game.played); };
    if (!run_block(player, 1, plan.seeds, plan.threads, "Playing", deliver))
      throw Interrupted("interrupted; no corpus was written");
  });
}

}  // namespace drop7
