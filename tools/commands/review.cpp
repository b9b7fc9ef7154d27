#include "analysis/review.h"

#include <fmt/format.h>

#include "analysis/deep_value.h"
#include "base/files/lock.h"
#include "base/text/text.h"
#include "play/block.h"
#include "play/forfeit.h"
#include "play/trial.h"
#include "records/run_files.h"
#include "report/review.h"
#include "screen/sources.h"
#include "search/named/recorded.h"
#include "tools/cli/policy_options.h"
#include "tools/cli/position_options.h"
#include "tools/cli/shared_options.h"
#include "tools/cli/study_options.h"

namespace drop7 {
namespace {

constexpr std::uint64_t kMostGames = 10'000;

struct Options {
  PolicySpec policy{"none"};
  bool has_policy = false;
  std::optional<SeedRange> seeds;
  std::filesystem::path run;
  std::string arm;
  std::uint64_t games = 16;
  std::optional<std::uint32_t> seed;
  GameMoves given;
  BlockSettings block{.game = {.keep_moves = true}, .progress_label = "Playing"};
  JudgeOptions judge;
  ReviewSettings review;
  std::optional<std::uint32_t> trials;
  std::optional<int> horizon;
  PolicySpec plays_on{"value-direct"};
  std::filesystem::path out;
  bool overwrite = false;
  std::string format;
  std::filesystem::path ledger;
};

struct Games {
  std::string player;
  std::vector<GameRecord> records;
};

Games played(const Policy& policy, const SeedRange& seeds, const Options& options) {
  if (seeds.count == 0 || seeds.count > kMostGames)
    throw UserError("a review takes 1 to " + with_commas(kMostGames) + " games");
  require_playable(seeds, options.block.game.allow_protected_seeds);
  record_read(options.ledger, seeds, "play", "a review");
  Games games{policy.info().name, play_whole_block(policy, seeds, options.block)};
  require_no_forfeits(games.player, games.records);
  return games;
}

// A screen keeps scores and no moves, so its games are played again.
Games stored(Options options) {
  const Run run = parse_run(read_run_files(options.run));
  const std::size_t arm = run.plan.arm_index(options.arm);
  const std::vector<GameRecord>& was = run.arms.at(arm).games;
  SeedRange seeds{run.plan.seeds.start, 0};
  while (seeds.count < std::min(was.size(), options.games) && was[seeds.count].seed == seeds.end())
    ++seeds.count;
  options.block.game.move_cap = run.plan.design.move_cap;
  const PolicySpec spec = options.has_policy ? options.policy : source_of_arm(options.run, arm);
  const PolicyInfo& record = run.plan.arms[arm].policy;
  const auto policy = make_policy(as_recorded(spec, record));
  Games games = played(*policy, seeds, options);
  if (same_policy(record, policy->info())) games.player = run.plan.label(arm);
  for (std::size_t i = 0; i < seeds.count; ++i) {
    if (games.records[i].score == was[i].score && games.records[i].moves == was[i].moves) continue;
    throw UserError(fmt::format(
        "{} does not play the arm's stored game on {}: it has changed, or does not repeat",
        games.player, seed_text(seeds[i])));
  }
  return games;
}

Games games_for(const Options& options) {
  if (!options.run.empty()) return stored(options);
  if (options.has_policy && options.seeds)
    return played(*make_policy(options.policy), *options.seeds, options);
  if (!options.seed)
    throw UserError(
        "say which games: --policy and --seeds, --run and --arm, or --seed and --columns");
  require_playable({*options.seed, 1}, options.block.game.allow_protected_seeds);
  record_read(options.ledger, {*options.seed, 1}, "play", "a review");
  return {"the given moves", {{.played = {*options.seed, options.given.columns}}}};
}

void review(Options& options) {
  const LoadedLeaf judge = options.judge.load();
  require_deep_judge(judge);
  const std::unique_ptr<OutputLock> lock(
      options.out.empty() ? nullptr
                          : new OutputLock(lock_new_file(options.out, options.overwrite)));
  options.review.threads = options.block.threads;
  if (options.trials)
    options.review.trials = {make_policy(options.plays_on), *options.trials, options.horizon};
  const Games games = games_for(options);

  std::vector<ReviewedGame> moves;
  moves.reserve(games.records.size());
  for (const GameRecord& game : games.records) moves.push_back(unreviewed(game.played));
  const Review result = review_of(std::move(moves), judge, options.review);

  if (lock) write_file(options.out, review_page(games.player, result));
  Node node = review_node(result);
  node.add("policy", games.player);
  print(options.format == "json"  ? to_json(node)
        : options.format == "csv" ? review_csv(result)
                                  : games.player + ": " + review_text(result));
}

void define(Command& command) {
  auto& options = command.state<Options>();
  command.describe(
      "Values every move deeply, confirms the worst, and splits each game's result into mistakes "
      "and luck. CSV lists every move.");
  const Option policy = add_policy_options(command, options.policy).default_text("");
  const Option seeds = add_seeds_option(command, options.seeds);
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
  const Option seed =
      add_seed_option(command, "--seed", "Or take one game, such as a person's", options.seed)
          .excludes(seeds)
          .excludes(run)
          .excludes(games)
          .excludes(policy);
  seed.needs(add_moves_option(command, options.given, "Its moves, like 3324").needs(seed));
  add_move_cap_option(command, options.block.game.move_cap).needs(seeds);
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
  const Option out = command.option("--out", options.out, "Write a page too").value_name("FILE");
  add_overwrite_option(command, options.overwrite).needs(out);
  add_threads_option(command, options.block.threads);
  add_format_option(command, options.format, {"text", "json", "csv"});
  add_ledger_option(command, options.ledger);
  add_protected_seeds_option(command, options.block.game.allow_protected_seeds);
  command.example("drop7 review --policy fair-d2s7 --seeds 0x01000000:8 --out review.html");
  command.example("drop7 review --run runs/depth --arm shallow");
  command.run([&options, policy, games, worst] {
    if (options.format == "csv" && options.out.empty()) {
      if (worst.given())
        throw UserError("CSV lists every move, so --worst needs another format, or --out");
      options.review.worst = 0;
    }
    if (games.given() && policy.given() && options.run.empty())
      options.seeds = BlockOptions{{}, options.games}.choose(options.ledger, "play");
    options.has_policy = policy.given();
    if (has_settings(options.policy) && !options.has_policy)
      throw UserError("a policy's settings need --policy");
    review(options);
  });
}

const Subcommand kEntry("review", "Find the mistakes in games, and tell them from luck", define);

}  // namespace
}  // namespace drop7
