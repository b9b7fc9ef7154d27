#include "analysis/replay.h"

#include "analysis/deep_value.h"
#include "analysis/pages/replay.h"
#include "base/files/file.h"
#include "base/files/lock.h"
#include "play/round_file.h"
#include "search/policies.h"
#include "tools/cli/policy_options.h"
#include "tools/cli/position_options.h"
#include "tools/cli/shared_options.h"

namespace drop7::replay_command {
namespace {

struct Options {
  PolicySpec policy;
  PolicySpec versus;
  GameMoves given;
  std::optional<std::uint32_t> seed;
  std::string round;
  GameSettings game;
  JudgeOptions judge;
  bool no_luck = false;
  int threads = 1;
  fs::path out;
  bool overwrite = false;
  fs::path ledger;
};

void write_replay(Options options) {
  if (!options.seed && options.round.empty())
    throw UserError("say which game: --seed SEED or --round NAME");

  ReplaySettings settings{.seed = options.seed.value_or(0), .game = options.game};
  if (!options.seed) settings.round = load_round(options.round);
  require_playable({settings.seed, 1}, options.game.allow_protected_seeds);
  options.policy.search_threads = options.versus.search_threads = options.threads;
  const auto policy = make_policy(options.policy);
  const auto versus = options.versus.policy.empty() ? nullptr : make_policy(options.versus);
  const LoadedLeaf judge =
      !options.no_luck ? options.judge.load(options.game.judge_depth) : LoadedLeaf{};
  if (judge.leaf && settings.round) require_deep_judge(judge);  // a round has no luck to judge
  settings.game.judge = judge.leaf.get();
  const OutputLock lock = lock_new_file(options.out, options.overwrite);
  if (options.seed) record_read(options.ledger, {settings.seed, 1}, "play", "replay");

  std::vector<Replay> games = {replay_of(*policy, settings, options.given)};
  if (versus) games.push_back(replay_of(*versus, settings));
  if (judge.leaf && is_deep_judge(*judge.leaf)) {
    for (Replay& replay : games) add_review(replay, judge, options.threads);
  }
  const std::string game =
      settings.round ? settings.round->name : "seed " + seed_text(settings.seed);
  write_file(options.out, replay_page("Replay of " + game, games));
  print(options.out.string() + "\n");
}

void define(Command& command) {
  auto& options = command.state<Options>();
  add_policy_options(command, options.policy);
  add_versus_options(command, options.versus, "A second policy, shown beside the first");
  const Option seed = add_seed_option(command, "--seed", "The game's seed", options.seed);
  const Option round =
      command.option("--round", options.round, "gauntlet-01 to gauntlet-08, or a file")
          .excludes(seed);
  const Option given = add_moves_option(command, options.given,
                                        "Play these, like 3324; the policy only values them");
  command
      .option("--move-cap", options.game.move_cap, "Stop after this many moves", 1, kLongestReplay)
      .excludes(given);
  const Option no_luck =
      command.flag("--no-luck", options.no_luck, "Leave out the luck and the loss of each move");
  for (const Option& option : options.judge.add_to(command)) option.excludes(no_luck);
  add_judge_depth_option(command, options.game.judge_depth).excludes(no_luck).excludes(round);
  command.option("--out", options.out, "The page to write").value_name("FILE").required();
  add_overwrite_option(command, options.overwrite);
  add_threads_option(command, options.threads);
  add_ledger_option(command, options.ledger).excludes(round);
  add_protected_seeds_option(command, options.game.allow_protected_seeds).excludes(round);
  command.example("drop7 replay --policy best --seed 0xa52f2580 --out game.html");
  command.example(
      "drop7 replay --policy best --versus fair-d3s7 --round gauntlet-01 --out two.html");
  command.run([&options] { write_replay(options); });
}

const Subcommand kEntry(Activity::kPlay, "replay", "Write a page that steps through a game",
                        define);

}  // namespace
}  // namespace drop7::replay_command
