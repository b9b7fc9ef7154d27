#include "analysis/replay.h"

#include <fmt/format.h>

#include "analysis/deep_value.h"
#include "base/files/file.h"
#include "base/files/lock.h"
#include "play/jobs/game_options.h"
#include "search/policies.h"
#include "tools/cli/command.h"
#include "web/pages/pages.h"

namespace drop7::replay_command {
namespace {

struct Options {
  PolicySpec policy{"best"};
  PolicySpec versus;
  GameOptions which;
  GameSettings game;
  JudgeOptions judge;
  bool no_luck = false;
  int threads = 1;
  fs::path out;
  bool overwrite = false;
  fs::path ledger;
};

void write_replay(Options options) {
  if (!options.which.given())
    throw UserError(fmt::format("say which game: {}, or --game FILE", kWhichGame));
  const SavedGame game = options.which.only_game();
  const Origin& origin = game.origin;
  if (!options.which.files.empty() &&
      (game.columns.empty() || game.columns.size() > kLongestReplay))
    throw UserError("a replay holds 1 to " + counted(kLongestReplay, "move"));
  if (origin.is_seen() && !options.versus.policy.empty())
    throw UserError(
        "this game has only the chance that its own moves met, so it takes no --versus");
  options.policy.search_threads = options.versus.search_threads = options.threads;
  const auto policy = make_policy(options.policy);
  const auto versus = options.versus.policy.empty() ? nullptr : make_policy(options.versus);
  const LoadedLeaf judge =
      !options.no_luck ? options.judge.load(options.game.judge_depth) : LoadedLeaf{};
  options.game.judge = judge.leaf.get();
  const OutputLock lock = lock_new_file(options.out, options.overwrite);
  record_game_read(origin, options.game.allow_protected_seeds, options.ledger, "play", "replay");

  std::vector<Replay> games = {replay_of(*policy, game, options.game)};
  if (versus) games.push_back(replay_of(*versus, {origin}, options.game));
  if (judge.leaf && is_deep_judge(*judge.leaf)) {
    for (Replay& replay : games) add_review(replay, judge, options.threads);
  }
  const std::string title = origin.round
                                ? (origin.round->name.empty() ? origin.name() : origin.round->name)
                            : origin.start ? "a game from a given position"
                                           : "seed " + origin.name();
  write_file(options.out, replay_page("Replay of " + title, games, judge.info.name));
  print(options.out.string() + "\n");
}

void define(Command& command) {
  auto& options = command.state<Options>();
  add_policy_options(command, options.policy);
  add_versus_options(command, options.versus, "A second policy, shown beside the first");
  const GameOptions::Added which = options.which.add_to(command);
  const Option round = which.round;
  const Option given = add_moves_option(command, options.which.columns,
                                        "Play these, like 3324; the policy only values them");
  const Option file =
      options.which.add_files(command, which, "Or a game's file, whose moves the policy values")
          .excludes(given);
  command
      .option("--move-cap", options.game.move_cap, "Stop after this many moves", 1, kLongestReplay)
      .excludes(given)
      .excludes(file);
  const Option no_luck =
      command.flag("--no-luck", options.no_luck, "Leave out the luck and the loss of each move");
  for (const Option& option : options.judge.add_to(command)) option.excludes(no_luck);
  add_judge_depth_option(command, options.game.judge_depth).excludes(no_luck);
  command.option("--out", options.out, "The page to write").value_name("FILE").required();
  add_overwrite_option(command, options.overwrite);
  add_threads_option(command, options.threads);
  add_ledger_option(command, options.ledger).excludes(round);
  add_protected_seeds_option(command, options.game.allow_protected_seeds).excludes(round);
  command.example("drop7 replay --policy best --seed 0xa52f2580 --out game.html");
  command.example(
      "drop7 replay --policy best --versus fair-d3s7 --round gauntlet-01 --out two.html");
  command.example("drop7 replay --game game.json --out game.html");
  command.run([&options] { write_replay(options); });
}

const Subcommand kEntry(Activity::kPlay, "replay", "Write a page that steps through a game",
                        define);

}  // namespace
}  // namespace drop7::replay_command
