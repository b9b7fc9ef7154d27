#include <fmt/format.h>

#include "base/runtime/progress.h"
#include "base/text/text.h"
#include "play/block.h"
#include "play/luck.h"
#include "play/summary.h"
#include "search/policies.h"
#include "search/record.h"
#include "tools/cli/game_options.h"
#include "tools/cli/launch.h"
#include "tools/cli/one_game.h"
#include "tools/cli/policy_options.h"
#include "tools/cli/shared_options.h"

namespace drop7::play_command {
namespace {

struct Options {
  PolicySpec policy;
  BlockOptions games;
  GameOptions one;
  fs::path record;
  bool overwrite = false;
  BlockSettings block;
  bool luck = false;
  JudgeOptions judge;
  std::optional<double> beta;
  BetaRule beta_rule = BetaRule::kFixed;
  std::string format;
  fs::path ledger;
};

void play_one(Options options) {
  if (options.games.given() && options.games.count() != 1)
    throw UserError("--record holds one game; `drop7 export` or `drop7 corpus make` keeps many");
  options.policy.search_threads = options.block.threads;
  const auto policy = make_policy(options.policy);
  const LoadedLeaf judge =
      options.luck ? options.judge.load(options.block.game.judge_depth) : LoadedLeaf{};
  options.block.game.judge = judge.leaf.get();
  if (options.games.games) {
    lock_new_file(options.record, options.overwrite);  // so that a refusal takes no seed
    options.games.seeds = options.games.take(options.ledger, "play", policy->info().name);
  }
  if (options.games.seeds) options.one.seed = options.games.seeds->start;
  OneGame game{options.one.only_game().origin,
               options.block.game,
               options.beta,
               options.record,
               options.overwrite,
               options.format,
               options.ledger};
  play_one_game(*policy, game);
}

std::vector<std::string> reasons_against(const PolicyInfo& policy, const SeedRange& seeds) {
  std::vector<std::string> reasons;
  for (const SeedRange& read : policy.seeds_read) {
    if (read.overlaps(seeds))
      reasons.push_back("the model has read the seeds " + to_text(read) + " before");
  }
  return reasons;
}

Node block_node(const Options& options, const PolicyInfo& policy, const PolicyInfo& judge,
                std::span<const GameRecord> games) {
  Node node = Node::table(
      {{"format", "drop7-play"},
       {"version", 1},
       {"policy", policy.name},
       {"model_sha256", policy.model_sha256},
       {"seeds", to_text(options.games.seeds.value())},
       {"read_before", Node::list(reasons_against(policy, options.games.seeds.value()))},
       {"move_cap", options.block.game.move_cap},
       {"judge_sha256", options.luck ? Node(judge.model_sha256) : Node()},
       {"judge_depth", options.luck ? Node(options.block.game.judge_depth) : Node()},
       {"beta_rule", options.luck ? Node(to_text(options.beta_rule)) : Node()},
       {"summary", block_summary_node(games, options.beta)}});
  Node& list = node.add("games", Node::list());
  for (const GameRecord& game : games) {
    list.push(game_summary_node(game, options.luck)).add("seed", seed_text(game.seed));
  }
  return node;
}

// The usual betas were measured for the built-in policies as they come, under the built-in judge.
bool has_measured_beta(const Options& options, const PolicyInfo& info,
                       const PolicyInfo& judge_info) {
  const PolicySpec& policy = options.policy;
  const PolicySpec& judge = options.judge.spec;
  return policy.weights.empty() && !policy.blend && policy.parameters.empty() &&
         info.usual_beta != PolicyInfo{}.usual_beta && judge_info.plays == "value" &&
         !has_settings(judge);
}

void play_seeds(Options options, const Cluster& cluster) {
  constexpr std::uint64_t kMostJsonGames = 500'000;
  if (options.games.seeds)
    require_playable_block(*options.games.seeds, options.block.game.allow_protected_seeds);
  if (options.format == "json" && options.games.count() > kMostJsonGames) {
    throw UserError("JSON holds at most " + with_commas(kMostJsonGames) +
                    " games: use --format csv");
  }
  const auto policy = make_policy(options.policy);
  const PolicyInfo info = policy->info();
  const LoadedLeaf judge =
      options.luck ? options.judge.load(options.block.game.judge_depth) : LoadedLeaf{};
  GameSettings& settings = options.block.game;
  settings.judge = judge.leaf.get();
  const std::string order = to_json(Node::table({{"policy", policy_node(info)},
                                                 {"judge", policy_node(judge.info)},
                                                 {"move_cap", settings.move_cap},
                                                 {"judge_depth", settings.judge_depth}}));
  if (!cluster.is_leader())
    return cluster.follow(order, player_of({policy.get()}, settings), options.block.threads);
  options.block.sharing = {&cluster, order};

  if (options.luck && !options.beta && !has_measured_beta(options, info, judge.info))
    options.beta_rule = BetaRule::kOtherGames;
  const bool fitted = options.beta_rule != BetaRule::kFixed;
  const double given_beta = options.beta.value_or(info.usual_beta);
  if (options.luck) {
    note(fmt::format("Luck is judged by {} with beta {}",
                     trim(judge.info.name + " " + judge.info.model_sha256),
                     fitted ? to_text(options.beta_rule) : fmt::to_string(given_beta)));
  }
  const SeedRange seeds = options.games.take(options.ledger, "play", info.name);
  options.games.seeds = seeds;
  const std::vector<std::string> read_before = reasons_against(info, seeds);
  std::string caution;
  for (const std::string& reason : read_before) caution += "NOT EVIDENCE: " + reason + '\n';
  if (options.format == "csv" && !caution.empty()) note(trim(caution));

  options.block.progress_label = "Playing";
  const bool csv = options.format == "csv";
  if (csv) print(csv_header(options.luck));
  if (csv && !fitted) {
    options.block.on_game = [&](GameRecord game) {
      game.beta = given_beta;
      print(csv_row(game, options.luck));
    };
  }
  std::vector<GameRecord> games = play_whole_block(*policy, seeds, options.block);

  if (options.luck) {
    set_betas(games, options.beta_rule, given_beta);
    options.beta = typical_beta(games, options.beta_rule, given_beta);
  }
  if (csv && fitted) {
    for (const GameRecord& game : games) print(csv_row(game, true));
  }
  if (options.format == "json") print(to_json(block_node(options, info, judge.info, games)));
  if (options.format == "text") {
    print(fmt::format("{} on {}\n{}{}", info.name, to_text(seeds), caution,
                      block_summary_text(games, options.beta, is_outside_policy(info.name))));
  }
  check_no_forfeits(info.name, games);
}

void define(Command& command) {
  auto& options = command.state<Options>();
  add_policy_options(command, options.policy);
  const std::vector<Option> block = options.games.add_to(command);
  const GameOptions::Added one = options.one.add_to(command);
  for (const Option& option : block) one.exclude(option);
  const Option round = one.round;
  const Option record = command
                            .option("--record", options.record,
                                    "Write one game's file; run again, an unfinished one goes on")
                            .value_name("FILE");
  add_overwrite_option(command, options.overwrite).needs(record);
  const Option move_cap = add_move_cap_option(command, options.block.game.move_cap);
  const Option luck = command.flag("--luck", options.luck, "Add luck-adjusted scores");
  for (const Option& option : options.judge.add_to(command)) option.needs(luck);
  add_judge_depth_option(command, options.block.game.judge_depth).needs(luck);
  command.option("--beta", options.beta, "How much of the luck to take off", 0, kMaxBeta)
      .default_text("by policy, or fitted")
      .needs(luck);
  const Option threads = add_threads_option(command, options.block.threads);
  add_format_option(command, options.format, {"text", "csv", "json"});
  add_ledger_option(command, options.ledger).excludes(round);
  add_protected_seeds_option(command, options.block.game.allow_protected_seeds).excludes(round);
  command.example("drop7 play --policy fair-d3s7 --seeds 0xa52f2580:24 --format csv");
  command.example("drop7 play --policy value-direct --seeds 0x02000000:1000 --luck");
  command.example("drop7 play --policy fair-d3s7 --round gauntlet-01 --record game.json");
  command.runs_on_every_rank();
  command.run([&options, round, move_cap, threads] {
    if (options.games.given() && options.record.empty())
      return spread_games(options.block.threads, threads.given(),
                          [&](const Cluster& cluster) { play_seeds(options, cluster); });
    if (!options.games.given() && !options.one.given())
      throw UserError(
          fmt::format("say what to play: --seeds START:COUNT, --games N, {}", kWhichGame));
    if (round.given() && !move_cap.given())
      options.block.game.move_cap = kMaxMoveCap;  // it has its own
    run_on_first_rank("This is one game", [&] { play_one(options); });
  });
}

const Subcommand kEntry(Activity::kPlay, "play",
                        "Play a policy on a block of seeds, a round or a position", define);

}  // namespace
}  // namespace drop7::play_command
