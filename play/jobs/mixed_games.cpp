#include "play/jobs/mixed_games.h"

#include <fmt/format.h>

#include "base/files/sha256.h"
#include "play/game.h"
#include "search/spelling.h"

namespace drop7 {
namespace {

double player_setting(const std::string& key, const std::string& text, double most) {
  const auto number = parse_real(text);
  if (number && *number >= 0 && *number <= most) return *number;
  throw UserError(
      fmt::format("a player's {} must be from 0 to {}, not {}", key, most, in_quotes(text)));
}

}  // namespace

std::vector<MixedPlayer> parse_mixed_players(const std::vector<std::string>& texts) {
  std::vector<MixedPlayer> mix;
  for (const std::string& text : texts) {
    std::map<std::string, std::string> own = {{"random", "0"}, {"share", "1"}};
    PolicySpec policy;
    apply_policy_text(policy, text, &own);
    mix.push_back({policy, player_setting("random", own["random"], 1),
                   player_setting("share", own["share"], 1e9)});
  }
  return mix;
}

MixedGames::MixedGames(std::vector<MixedPlayer> mix, GameSettings settings, KeptRun& run)
    : mix_(std::move(mix)), settings_(std::move(settings)) {
  settings_.keep_moves = true;
  Node shares = Node::list();
  for (const MixedPlayer& player : mix_) {
    players_.push_back(run.player(fmt::format("player {}", players_.size() + 1), player.policy));
    shares.push(Node::table({{"random", player.random}, {"share", player.share}}));
    total_share_ += player.share;
  }
  if (total_share_ == 0) throw UserError("there must be a player whose share is above 0");
  run.hold("mix", shares);
}

std::string MixedGames::recipe() const {
  std::string lines;
  for (std::size_t i = 0; i < mix_.size(); ++i) {
    const PolicyInfo& info = players_[i].info;
    lines += fmt::format("{} random={} share={}\n", trim(info.name + " " + info.model_sha256),
                         mix_[i].random, mix_[i].share);
  }
  return lines;
}

// Steps of the golden ratio spread each player's games evenly through the block.
std::size_t MixedGames::index_for(std::uint32_t game) const {
  double place = static_cast<std::uint32_t>(game * kGoldenStep) * 0x1p-32 * total_share_;
  std::size_t index = 0;
  while (index + 1 < mix_.size() && place >= mix_[index].share) place -= mix_[index++].share;
  return index;
}

// It attaches to each game its entry: the columns, and then any values, as hexadecimal bytes.
GamePlayer MixedGames::player_from(std::uint32_t first_seed) const {
  const auto play = [this, first_seed](const Job& job, GameSettings settings) {
    const std::size_t index = index_for(job.seed - first_seed);
    Mulberry32 random(mix(job.seed ^ 0x44455649));
    settings.impose = [&](int /*number*/, const Position& position) -> std::optional<int> {
      if (random.next() * 0x1p-32 >= mix_[index].random) return std::nullopt;
      return random_open_column(position.board, random);
    };
    std::optional<GameRecord> game = play_game(*players_[index].policy, job.seed, settings);
    if (!game) return game;
    if (game->forfeited())
      require_no_forfeits(players_[index].info.name + " on the seed " + seed_text(job.seed),
                          {&*game, 1});
    game->attached = to_hex(bytes_of(game->played->columns)) + ' ' +
                     to_hex(std::as_bytes(std::span(game->played->values)));
    return game;
  };
  return {settings_, play};
}

void MixedGames::play(const SeedRange& seeds, int threads, KeptRun& run,
                      const VisitGame& visit) const {
  const auto pass_on = [&](SavedGame game) {
    game.player.name = players_[index_for(game.seed() - seeds.start)].info.name;
    visit(game);
  };
  const auto take_up = [&](std::uint32_t seed, const std::string& entry) {
    std::vector<std::string> words = split(entry);
    words.resize(2);
    pass_on({{seed}, {}, bytes_in_hex(words[0]), numbers_in_hex<float>(words[1])});
    return true;
  };
  const auto keep = [&](const GameRecord& game) {
    if (game.played) pass_on(*game.played);
    if (!game.played) take_up(game.seed, game.attached);  // another rank played it
    return game.attached;
  };
  run.play(player_from(seeds.start), seeds, {.threads = threads, .progress_label = "Playing"},
           run.journal("games"), take_up, keep);
}

}  // namespace drop7
