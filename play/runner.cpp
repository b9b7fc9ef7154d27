#include "play/runner.h"

#include <fmt/format.h>

#include "base/runtime/gather.h"
#include "base/runtime/host.h"
#include "base/text/text.h"
#include "play/block.h"
#include "play/luck.h"
#include "stats/statistics.h"
#include "stats/summary.h"

namespace drop7 {

GamePlayer player_of(std::vector<const Policy*> policies, GameSettings settings) {
  return {std::move(settings),
          [policies = std::move(policies)](const Job& job, const GameSettings& game) {
            return play_game(*policies.at(job.arm), job.seed, game);
          }};
}

void run_games(GameQueue& queue, const GamePlayer& player, int threads) {
  GameSettings settings = player.settings;
  settings.should_stop = [&, own = player.settings.should_stop] {
    return stop_requested() || queue.abandoned() || (own && own());
  };
  run_gathering(threads, [&] {
    try {
      for (std::optional<Job> job; !queue.abandoned() && (job = queue.take());) {
        const std::optional<GameRecord> game = player.play(*job, settings);
        if (!game) return queue.abandon();
        queue.finish(job->arm, *game);
      }
    } catch (const Interrupted&) {
      queue.abandon();  // thrown from within a long search
    } catch (...) {
      queue.abandon();
      throw;
    }
  });
}

namespace {

Node scores_node(std::span<const double> scores) {
  const auto given = [&](std::size_t least, double value) {
    return scores.size() >= least ? Node(value) : Node();
  };
  return Node::table({{"mean", given(1, mean_of(scores))},
                      {"sd", given(2, sd_of(scores))},
                      {"standard_error", given(2, standard_error_of(scores))}});
}

}  // namespace

std::string csv_header(bool judged) {
  return fmt::format("seed,score,moves,cleared,revealed,max_chain,censored,forfeited{}\n",
                     judged ? ",adjusted_score" : "");
}

std::string csv_row(const GameRecord& game, bool judged) {
  return fmt::format("{},{},{},{},{},{},{:d},{:d}{}\n", seed_text(game.seed), game.score,
                     game.moves, game.cleared, game.revealed, game.max_chain, game.censored,
                     game.forfeited(), judged ? fmt::format(",{:.2f}", game.adjusted_score()) : "");
}

Node game_summary_node(const GameRecord& game, bool judged) {
  Node node = Node::table({{"score", game.score},
                           {"moves", game.moves},
                           {"cleared", game.cleared},
                           {"revealed", game.revealed},
                           {"max_chain", game.max_chain},
                           {"censored", game.censored},
                           {"illegal_decisions", game.illegal_decisions},
                           {"incomplete_decisions", game.incomplete_decisions}});
  if (judged) node.add("adjusted_score", game.adjusted_score());
  return node;
}

Node block_summary_node(std::span<const GameRecord> games, const std::optional<double>& beta) {
  const BlockTotals totals = totals_of(games);
  const std::vector<double> scores = scores_of(games);
  Node raw = scores_node(scores);
  raw.add("lower_quartile", games.empty() ? Node() : quantile_of(scores, 0.25));
  raw.add("median", games.empty() ? Node() : quantile_of(scores, 0.5));
  return Node::table({{"games", totals.games},
                      {"raw", raw},
                      {"adjusted", beta ? scores_node(adjusted_scores_of(games)) : Node()},
                      {"beta", beta},
                      {"mean_moves", totals.moves_per_game},
                      {"clears_per_move", totals.clears_per_move},
                      {"reveals_per_move", totals.reveals_per_move},
                      {"work_per_move", totals.work_per_move},
                      {"mean_depth", totals.mean_depth},
                      {"censored", totals.censored},
                      {"illegal_decisions", totals.illegal_decisions},
                      {"incomplete_decisions", totals.incomplete_decisions},
                      {"wall_ms_per_move", totals.wall_ms_per_move}});
}

std::string block_summary_text(std::span<const GameRecord> games, const std::optional<double>& beta,
                               bool outside) {
  const BlockTotals totals = totals_of(games);
  const std::vector<double> scores = scores_of(games);
  std::vector<std::vector<std::string>> rows = {
      {"games", fmt::format("{} ({} censored, {} forfeited)", with_commas(totals.games),
                            totals.censored, totals.forfeited())},
      {"per move", fmt::format("{:.3f} clears, {:.3f} reveals, depth {:.2f}",
                               totals.clears_per_move, totals.reveals_per_move, totals.mean_depth)},
      {"mean score", mean_and_error_text(scores) + " (raw)"}};
  if (beta) {
    const std::vector<double> adjusted = adjusted_scores_of(games);
    rows.push_back({"adjusted", fmt::format("{} (beta {}, variance divided by {:.2f})",
                                            mean_and_error_text(adjusted), *beta,
                                            variance_ratio(games, adjusted))});
  }
  rows.push_back({"mean moves", fmt::format("{:.2f}", totals.moves_per_game)});
  rows.push_back(
      {outside ? "wall ms a decision" : "CPU ms a decision",
       fmt::format("{:.4g}", outside ? totals.wall_ms_per_move : totals.cpu_ms_per_move)});
  return text_table(rows, "ll");
}

}  // namespace drop7
