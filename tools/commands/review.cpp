#include "analysis/review.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/text.h"
#include "play/trial.h"
#include "screen/open_screen.h"
#include "screen/records/run_files.h"
#include "search/named/recorded.h"
#include "tools/cli/file_run.h"
#include "tools/cli/game_options.h"
#include "tools/cli/policy_options.h"
#include "tools/cli/shared_options.h"
#include "web/pages/review.h"

namespace drop7::review_command {
namespace {

constexpr std::uint64_t kMostGames = 10'000;

struct Options {
  PolicySpec policy{"none"};
  bool has_policy = false;
  BlockOptions block;
  fs::path run;
  std::string arm;
  std::uint64_t games = 16;
  GameOptions one;
  CorpusPlan plan;
  JudgeOptions judge;
  ReviewSettings review;
  std::optional<std::uint32_t> trials;
  std::optional<int> horizon;
  PolicySpec plays_on{"value-direct"};
  fs::path out;
  bool overwrite = false;
  std::string format;
  fs::path ledger;
};

struct Games {
  PolicyInfo player;
  std::vector<ReviewedGame> games{};
};

Games played(const PolicySpec& policy, const SeedRange& seeds, Options options, FileRun& file) {
  if (seeds.count == 0 || seeds.count > kMostGames)
    throw UserError("a review takes 1 to " + with_commas(kMostGames) + " games");
  options.plan.players = {{policy}};
  options.plan.seeds = seeds;
  const MixedGames games = file.games(options.plan);
  record_read(options.ledger, seeds, "play", "a review");
  Games all{games.players().front()};
  games.play([&](const SavedGame& game, const PolicyInfo& /*player*/) {
    all.games.push_back(unreviewed(game));
  });
  return all;
}

// A screen keeps scores and no moves, so its games are played again.
Games stored(Options options, FileRun& file) {
  const Run run = parse_run(read_run_files(options.run));
  const std::size_t arm = find_arm(run.plan.arms, options.arm);
  const std::vector<GameRecord>& was = run.arms.at(arm).games;
  SeedRange seeds{run.plan.seeds.start, 0};
  while (seeds.count < std::min(was.size(), options.games) && was[seeds.count].seed == seeds.end())
    ++seeds.count;
  options.plan.move_cap = run.plan.design.move_cap;
  const PolicySpec spec = options.has_policy ? options.policy : source_of_arm(options.run, arm);
  const PolicyInfo& record = run.plan.arms[arm].policy;
  Games games = played(as_recorded(spec, record), seeds, options, file);
  if (same_policy(record, games.player)) games.player.name = run.plan.arms[arm].label;
  for (std::size_t i = 0; i < seeds.count; ++i) {
    const ReviewedGame& game = games.games[i];
    if (game.score() == static_cast<double>(was[i].score) && std::ssize(game.moves) == was[i].moves)
      continue;
    throw UserError(fmt::format(
        "{} does not play the arm's stored game on {}: it has changed, or does not repeat",
        games.player.name, seed_text(seeds[i])));
  }
  return games;
}

Games given(const Options& options) {
  std::vector<SavedGame> saved = options.one.games();
  const bool has_moves = !options.one.files.empty() || !options.one.columns.empty();
  if (!has_moves && !options.has_policy)
    throw UserError("say who plays that game: --policy or --columns");
  const auto policy = has_moves ? nullptr : make_policy(options.policy);
  Games all;
  std::vector<std::string> names;
  for (SavedGame& game : saved) {
    const bool allowed = options.plan.allow_protected_seeds;
    record_game_read(game.origin, allowed, options.ledger, "play", "a review");
    if (policy)
      game = game_by(*policy, game.origin,
                     {.move_cap = options.plan.move_cap, .allow_protected_seeds = allowed});
    if (game.columns.empty()) throw UserError("a game to review has no moves");
    if (std::ranges::count(names, game.player.name) == 0) names.push_back(game.player.name);
    all.games.push_back(unreviewed(game));
  }
  all.player.name = printable(join(names, ", "));
  return all;
}

Games games_for(const Options& options, FileRun& file) {
  if (!options.run.empty()) return stored(options, file);
  if (options.has_policy && options.block.given())
    return played(options.policy, file.seeds(options.block, options.ledger, "play"), options, file);
  if (options.one.given()) return given(options);
  throw UserError(
      "say which games: --policy and --seeds, --run and --arm, --game FILE, or --seed and "
      "--columns");
}

void review(Options& options) {
  FileRun file(options.out, "review", options.overwrite);
  const LoadedLeaf judge = file.judge(options.judge.spec);
  Node setup = Node::table({{"confirms", options.review.worst != 0},
                            {"trials", options.trials},
                            {"horizon", options.horizon}});
  if (options.trials) {
    const auto policy = make_policy(options.plays_on);
    options.review.trials = {policy, *options.trials, options.horizon};
    setup.add("plays_on", player_identity(policy->info()));
  }
  options.review.threads = options.plan.threads;
  options.review.memo = &file.figures(judge, setup);
  Games games = games_for(options, file);
  const std::string& player = games.player.name;
  const Review result = review_of(std::move(games.games), judge, options.review);
  if (!options.out.empty()) write_file(options.out, review_page(player, result, judge.info.name));
  file.finish();
  Node node = review_node(result);
  node.add("policy", player);
  print(options.format == "json"  ? to_json(node)
        : options.format == "csv" ? review_csv(result)
                                  : player + ": " + review_text(result));
}

void define(Command& command) {
  auto& options = command.state<Options>();
  command.describe(
      "Values every move deeply, confirms the worst, and splits each game's result into mistakes "
      "and luck. CSV lists every move.");
  const Option policy = add_policy_options(command, options.policy).default_text("");
  const Option seeds = add_seeds_option(command, options.block.seeds);
  const Option run =
      command.option("--run", options.run, "Take the games of a finished screen instead")
          .value_name("DIR")
          .excludes(seeds);
  run.needs(command.option("--arm", options.arm, "Of that screen").needs(run));
  const Option games =
      command
          .option("--games", options.games,
                  "Only the first so many of those; without --run, so many fresh seeds", 1,
                  kMostGames)
          .excludes(seeds);
  const GameOptions::Added one = options.one.add_to(command);
  const Option columns = add_moves_option(command, options.one.columns,
                                          "That game's moves, like 3324, in place of a policy");
  const Option files =
      options.one.add_files(command, one, "Or a game's file; may be repeated").excludes(columns);
  for (const Option& block : {seeds, run, games})
    one.exclude(block).excludes(columns).excludes(files);
  policy.excludes(columns).excludes(files);
  add_move_cap_option(command, options.plan.move_cap).needs(policy).excludes(run);
  options.judge.add_to(command);
  const Option worst = command.option("--worst", options.review.worst,
                                      "How many moves to confirm and show", 0, 10'000);
  const Option trials =
      command
          .option("--trials", options.trials,
                  "Take the losses from rollouts, with so many trials to choose a column and as "
                  "many to value it",
                  TrialGame::kBlock, kMostTrials)
          .default_text("deep values");
  add_horizon_option(command, options.horizon).needs(trials);
  add_policy_name_option(command, options.plays_on, "--plays-on", "The policy in those trials")
      .needs(trials);
  const Option out = command.option("--out", options.out, "Write a page too; run again, it resumes")
                         .value_name("FILE");
  add_overwrite_option(command, options.overwrite).needs(out);
  add_threads_option(command, options.plan.threads);
  add_format_option(command, options.format, {"text", "json", "csv"});
  add_ledger_option(command, options.ledger).excludes(one.round);
  add_protected_seeds_option(command, options.plan.allow_protected_seeds).excludes(one.round);
  command.example("drop7 review --policy fair-d2s7 --seeds 0x01000000:8 --out review.html");
  command.example("drop7 review --run runs/depth --arm shallow");
  command.example("drop7 review --game game.json");
  command.run([&options, policy, games, worst] {
    if (options.format == "csv" && options.out.empty()) {
      if (worst.given())
        throw UserError("CSV lists every move, so --worst needs another format, or --out");
      options.review.worst = 0;
    }
    if (games.given()) options.block.games = options.games;
    options.has_policy = policy.given();
    if (has_settings(options.policy) && !options.has_policy)
      throw UserError("a policy's settings need --policy");
    review(options);
  });
}

const Subcommand kEntry(Activity::kStudy, "review",
                        "Find the mistakes in games, and tell them from luck", define);

}  // namespace
}  // namespace drop7::review_command
