#include <fmt/format.h>

#include "play/block.h"
#include "play/luck.h"
#include "search/policies.h"
#include "stats/summary.h"
#include "tools/cli/policy_options.h"
#include "tools/cli/shared_options.h"

namespace drop7::fit_beta_command {
namespace {

struct Options {
  PolicySpec policy;
  JudgeOptions judge;
  std::uint64_t games = 1'000;
  std::optional<SeedRange> seeds;
  BlockSettings block{.progress_label = "Playing"};
  fs::path ledger;
};

std::string fit_text(const std::vector<GameRecord>& games, double usual_beta) {
  Table table;
  for (const auto& [name, beta] :
       {std::pair("raw", 0.0), {"default", usual_beta}, {"fitted", fit_beta(games)}}) {
    const std::vector<double> scores = scores_of(games, beta);
    table.push_back({{"", "scores", name},
                     {"", "games", games.size()},
                     {"", "beta", beta, decimals<2>},
                     figure("mean score", mean_and_error_text(scores)),
                     {"", "variance divided by", variance_ratio(games, scores), decimals<2>}});
  }
  return fmt::format("Mean luck {}\n{}", mean_and_error_text(luck_of(games)), table_text(table));
}

void fit(Options options) {
  if (options.seeds) require_playable_block(*options.seeds, false);
  if (options.seeds && options.seeds->count < 2) throw UserError("a fit needs at least 2 games");
  const auto policy = make_policy(options.policy);
  const PolicyInfo info = policy->info();
  const LoadedLeaf judge = options.judge.load(options.block.game.judge_depth);
  const SeedRange seeds =
      take_seeds(options.ledger,
                 {"tuning", "beta of " + info.name, options.seeds, options.games, info.seeds_read});
  options.block.game.judge = judge.leaf.get();
  const std::vector<GameRecord> games = play_whole_block(*policy, seeds, options.block);
  check_no_forfeits(info.name, games);
  print(fmt::format("{} on {}, judged by {}\n{}", info.name, to_text(seeds),
                    trim(judge.info.name + ' ' + judge.info.model_sha256),
                    fit_text(games, info.usual_beta)));
}

void define(Command& command) {
  auto& options = command.state<Options>();
  add_policy_options(command, options.policy);
  options.judge.add_to(command);
  add_judge_depth_option(command, options.block.game.judge_depth);
  const Option games =
      command.option("--games", options.games, "On a fresh block", 2, kMaxBlockGames);
  add_seeds_option(command, options.seeds).excludes(games);
  add_move_cap_option(command, options.block.game.move_cap);
  add_threads_option(command, options.block.threads);
  add_ledger_option(command, options.ledger);
  command.example("drop7 fit-beta --policy fair-d2s7 --games 1000");
  command.run([&options] { fit(options); });
}

const Subcommand kEntry(Activity::kCompare, "fit-beta",
                        "Fit the luck adjustment's beta on a cohort of its own", define);

}  // namespace
}  // namespace drop7::fit_beta_command
