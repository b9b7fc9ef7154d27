#include <fmt/format.h>

#include "base/runtime/progress.h"
#include "play/jobs/game_options.h"
#include "play/luck.h"
#include "play/runner.h"
#include "search/record.h"
#include "tools/cli/command.h"
#include "tools/cli/launch.h"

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
  std::string format;
  fs::path ledger;
};

struct Players {
  explicit Players(const Options& options)
      : policy(make_policy(options.policy)),
        info(policy->info()),
        judge(options.luck ? options.judge.load(options.block.game.judge_depth) : LoadedLeaf{}),
        settings(options.block) {
    settings.game.judge = judge.leaf.get();
  }

  std::shared_ptr<const Policy> policy;
  PolicyInfo info;
  LoadedLeaf judge;
  BlockSettings settings;
};

SeedRange take_block(const Options& options, const PolicyInfo& policy) {
  return take_seeds(options.ledger, {"play", policy.name, options.games.seeds,
                                     options.games.count(), policy.seeds_read});
}

void print_game(const SavedGame& game, const GameRecord& record, const Options& options) {
  const std::string key = game.origin.round ? "round" : game.origin.start ? "game" : "seed";
  const std::string name = game.origin.round ? game.origin.round->id : game.origin.name();
  if (options.format == "json") {
    Node node = game_summary_node(record, options.luck);
    if (options.luck) node.add("luck", record.luck);
    node.add_all(Node::table({{"checksum", game.checksum()},
                              {key.c_str(), name},
                              {"policy", game.player.name},
                              {"columns", game.digits()}}));
    print(to_json(node));
  } else if (options.format == "csv") {
    print(fmt::format("{},score,moves,checksum,columns{}\n{},{},{},{},{}{}\n", key,
                      options.luck ? ",adjusted_score" : "", csv_field(name), record.score,
                      record.moves, game.checksum(), game.digits(),
                      options.luck ? fmt::format(",{:.0f}", record.adjusted_score()) : ""));
  } else {
    print(fmt::format("{} points in {}{}, checksum {}\nColumns {}\n", with_commas(record.score),
                      counted(record.moves, "move"), record.censored ? " (censored)" : "",
                      game.checksum(), game.digits()));
    if (options.luck)
      print(fmt::format("Luck {}, in the judge's points; adjusted with beta {}, {} points\n",
                        signed_with_commas(record.luck), record.beta,
                        with_commas(record.adjusted_score())));
  }
}

// An unfinished game in the file of --record, of this policy and origin, goes on.
void play_one(Options options) {
  if (options.games.given() && options.games.count() != 1)
    throw UserError("--record holds one game; `drop7 export` or `drop7 corpus make` keeps many");
  options.policy.search_threads = options.block.threads;
  const Players players(options);
  GameSettings settings = players.settings.game;
  if (options.games.seeds) options.one.seed = options.games.seeds->start;
  SavedGame game{options.one.only_game().origin, played_by(players.info)};
  std::unique_ptr<OutputLock> lock;
  if (!options.record.empty()) {
    settings.move_cap = std::min(settings.move_cap, kLongestSavedGame);
    const bool goes_on = !options.overwrite && !options.games.games &&
                         take_earlier_moves(game, *players.policy, options.record) &&
                         game.moves() < settings.move_cap && game.standing().can_move();
    lock.reset(new OutputLock(lock_new_file(options.record, options.overwrite || goes_on)));
    if (goes_on) note("Going on after " + counted(game.moves(), "move"));
    begin_work();
  }
  if (options.games.games) {
    game.origin.seed = take_block(options, players.info).start;
  } else {
    record_game_read(game.origin, settings.allow_protected_seeds, options.ledger, "play",
                     players.info.name);
  }
  GameRecord record = play_on(game, *players.policy, settings, options.record);
  record.beta = options.beta.value_or(players.info.usual_beta);
  print_game(game, record, options);
  check_no_forfeits(players.info.name, {&record, 1});
}

// The usual betas were measured for the built-in policies as they come, under the built-in judge.
bool has_measured_beta(const Options& options, const Players& players) {
  const PolicySpec& policy = options.policy;
  return policy.weights.empty() && !policy.blend && policy.parameters.empty() &&
         players.info.usual_beta != PolicyInfo{}.usual_beta &&
         players.judge.info.plays == "value" && !has_settings(options.judge.spec);
}

// What the output says of a block, besides its games.
struct BlockFacts {
  SeedRange seeds;
  std::vector<std::string> read_before;
  BetaRule rule;
  std::optional<double> beta;
};

Node block_node(const Options& options, const Players& players, const BlockFacts& facts,
                std::span<const GameRecord> games) {
  Node node =
      Node::table({{"format", "drop7-play"},
                   {"version", 1},
                   {"policy", players.info.name},
                   {"model_sha256", players.info.model_sha256},
                   {"seeds", to_text(facts.seeds)},
                   {"read_before", Node::list(facts.read_before)},
                   {"move_cap", options.block.game.move_cap},
                   {"judge_sha256", options.luck ? Node(players.judge.info.model_sha256) : Node()},
                   {"judge_depth", options.luck ? Node(options.block.game.judge_depth) : Node()},
                   {"beta_rule", options.luck ? Node(to_text(facts.rule)) : Node()},
                   {"summary", block_summary_node(games, facts.beta)}});
  Node& list = node.add("games", Node::list());
  for (const GameRecord& game : games)
    list.push(game_summary_node(game, options.luck)).add("seed", seed_text(game.seed));
  return node;
}

void play_seeds(const Options& options, const Cluster& cluster) {
  constexpr std::uint64_t kMostJsonGames = 500'000;
  if (options.games.seeds)
    require_playable_block(*options.games.seeds, options.block.game.allow_protected_seeds);
  if (options.format == "json" && options.games.count() > kMostJsonGames)
    throw UserError("JSON holds at most " + counted(kMostJsonGames, "game") + ": use --format csv");
  Players players(options);
  auto& [policy, info, judge, block] = players;
  const std::string order = to_json(Node::table({{"policy", policy_node(info)},
                                                 {"judge", policy_node(judge.info)},
                                                 {"move_cap", block.game.move_cap},
                                                 {"judge_depth", block.game.judge_depth}}));
  if (!cluster.is_leader())
    return cluster.follow(order, player_of({policy.get()}, block.game), block.threads);
  cluster.call_roll(order);
  block.sharing = {&cluster, order};
  block.progress_label = "Playing";
  const SeedRange seeds = take_block(options, info);

  const bool fitted = options.luck && !options.beta && !has_measured_beta(options, players);
  const BetaRule rule = fitted ? BetaRule::kOtherGames : BetaRule::kFixed;
  const double given_beta = options.beta.value_or(info.usual_beta);
  if (options.luck) {
    note(fmt::format("Luck is judged by {} with beta {}",
                     trim(judge.info.name + " " + judge.info.model_sha256),
                     fitted ? to_text(rule) : fmt::to_string(given_beta)));
  }
  std::vector<std::string> read_before;
  std::string caution;
  for (const SeedRange& read : info.seeds_read) {
    if (!read.overlaps(seeds)) continue;
    read_before.push_back("the model has read the seeds " + to_text(read) + " before");
    caution += "NOT EVIDENCE: " + read_before.back() + '\n';
  }

  const bool csv = options.format == "csv";
  if (csv && !caution.empty()) note(trim(caution));
  if (csv) print(csv_header(options.luck));
  if (csv && !fitted) {
    block.on_game = [&](GameRecord game) {
      game.beta = given_beta;
      print(csv_row(game, options.luck));
    };
  }
  std::vector<GameRecord> games = play_whole_block(*policy, seeds, block);
  if (options.luck) set_betas(games, rule, given_beta);
  const auto beta =
      options.luck ? std::optional(typical_beta(games, rule, given_beta)) : std::nullopt;

  if (csv && fitted) {
    for (const GameRecord& game : games) print(csv_row(game, true));
  } else if (options.format == "json") {
    print(to_json(block_node(options, players, {seeds, read_before, rule, beta}, games)));
  } else if (!csv) {
    print(fmt::format("{} on {}\n{}{}", info.name, to_text(seeds), caution,
                      block_summary_text(games, beta, is_outside_policy(info.name))));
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
