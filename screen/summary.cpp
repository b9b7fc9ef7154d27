#include "screen/summary.h"

#include <fmt/core.h>

#include <algorithm>

#include "screen/block.h"
#include "screen/luck.h"
#include "store/text.h"

namespace drop7 {
namespace {

// In characters, not bytes.
std::size_t width_of(const std::string& text) {
  return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xc0) != 0x80; });
}

Node scores_node(std::span<const double> scores) {
  const auto given = [&](std::size_t least, double value) {
    return scores.size() >= least ? Node(value) : Node();
  };
  return Node::table({{"mean", given(1, mean_of(scores))},
                      {"sd", given(2, sd_of(scores))},
                      {"standard_error", given(2, standard_error_of(scores))}});
}

Node bounds_node(const std::optional<Bounds>& bounds) {
  return Node::table({{"bootstrap_lower", bounds ? Node(bounds->bootstrap_lower) : Node()},
                      {"bootstrap_upper", bounds ? Node(bounds->bootstrap_upper) : Node()},
                      {"t_lower", bounds ? Node(bounds->t_lower) : Node()},
                      {"verdict", to_text(verdict_of(bounds))}});
}

}  // namespace

std::string text_table(const std::vector<std::vector<std::string>>& rows,
                       std::string_view alignment) {
  std::vector<std::size_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths.at(i) = std::max(widths[i], width_of(row[i]));
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string padding(widths[i] - width_of(row[i]), ' ');
      line += (alignment[i] == 'r' ? padding + row[i] : row[i] + padding) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string csv_header(const std::optional<double>& beta) {
  return fmt::format("seed,score,moves,cleared,revealed,max_chain,censored,forfeited{}\n",
                     beta ? ",adjusted_score" : "");
}

std::string csv_row(const GameRecord& game, const std::optional<double>& beta) {
  return fmt::format("{},{},{},{},{},{},{:d},{:d}{}\n", seed_text(game.seed), game.score,
                     game.moves, game.cleared, game.revealed, game.max_chain, game.censored,
                     game.forfeited(),
                     beta ? fmt::format(",{:.2f}", game.adjusted_score(*beta)) : "");
}

Node game_summary_node(const GameRecord& game, const std::optional<double>& beta) {
  Node node = Node::table({{"score", game.score},
                           {"moves", game.moves},
                           {"cleared", game.cleared},
                           {"revealed", game.revealed},
                           {"max_chain", game.max_chain},
                           {"censored", game.censored},
                           {"illegal_decisions", game.illegal_decisions},
                           {"incomplete_decisions", game.incomplete_decisions}});
  if (beta) node.add("adjusted_score", game.adjusted_score(*beta));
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
                      {"adjusted", beta ? scores_node(scores_of(games, *beta)) : Node()},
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

std::string block_summary_text(std::span<const GameRecord> games,
                               const std::optional<double>& beta) {
  const BlockTotals totals = totals_of(games);
  const std::vector<double> scores = scores_of(games);
  std::vector<std::vector<std::string>> rows = {
      {"games", fmt::format("{} ({} censored, {} forfeited)", with_commas(totals.games),
                            totals.censored, totals.forfeited())},
      {"per move", fmt::format("{:.3f} clears, {:.3f} reveals, depth {:.2f}",
                               totals.clears_per_move, totals.reveals_per_move, totals.mean_depth)},
      {"mean score", mean_and_error_text(scores)}};
  if (beta) {
    const std::vector<double> adjusted = scores_of(games, *beta);
    rows.push_back({"adjusted", fmt::format("{} (beta {}, variance divided by {:.2f})",
                                            mean_and_error_text(adjusted), *beta,
                                            variance_ratio(games, *beta))});
  }
  rows.push_back({"mean moves", fmt::format("{:.2f}", totals.moves_per_game)});
  rows.push_back({"CPU ms a decision", fmt::format("{:.4g}", totals.cpu_ms_per_move)});
  return text_table(rows, "ll");
}

std::string mean_and_error_text(std::span<const double> values) {
  if (values.empty()) return "-";
  const std::string mean = with_commas(mean_of(values));
  return values.size() < 2 ? mean : mean + " ± " + with_commas(standard_error_of(values));
}

Node contrast_node(const Contrast& contrast, const CandidateGate& gate) {
  const auto given = [&](double value) { return contrast.bounds ? Node(value) : Node(); };
  Node node = Node::table({{"games", contrast.games},
                           {"mean", contrast.games > 0 ? Node(contrast.mean) : Node()},
                           {"sd", given(contrast.sd)},
                           {"floor", given(contrast.floor)},
                           {"first_half", given(contrast.first_half)},
                           {"second_half", given(contrast.second_half)},
                           {"wins", contrast.wins},
                           {"ties", contrast.ties},
                           {"losses", contrast.losses}});
  const Node bounds = bounds_node(contrast.bounds);
  for (const Node& member : bounds.members()) node.add(member.key(), member);
  node.add("gate", gate.passes());
  node.add("gate_conditions", Node::table({{"lower_bounds", gate.lower_bounds},
                                           {"halves", gate.halves},
                                           {"lower_quartile", gate.lower_quartile},
                                           {"sound_decisions", gate.sound_decisions}}));
  node.add("corrected", bounds_node(contrast.corrected));
  return node;
}

std::string to_text(const CandidateGate& gate) {
  std::vector<std::string> unmet;
  if (!gate.lower_bounds) unmet.emplace_back("bounds");
  if (!gate.halves) unmet.emplace_back("halves");
  if (!gate.lower_quartile) unmet.emplace_back("quartile");
  if (!gate.sound_decisions) unmet.emplace_back("forfeits");
  return unmet.empty() ? "passes" : "fails: " + join(unmet, ", ");
}

std::string contrast_table(const std::vector<NamedContrast>& contrasts) {
  std::vector<std::vector<std::string>> rows = {{"contrast", "mean", "bootstrap 5%", "95%",
                                                 "t bound", "floor", "won-tied-lost", "verdict",
                                                 "gate"}};
  for (const NamedContrast& named : contrasts) {
    const Contrast& contrast = named.contrast;
    const auto bound = [&](double Bounds::*field) {
      return contrast.bounds ? signed_with_commas(*contrast.bounds.*field) : "-";
    };
    rows.push_back({named.name, contrast.games > 0 ? signed_with_commas(contrast.mean) : "-",
                    bound(&Bounds::bootstrap_lower), bound(&Bounds::bootstrap_upper),
                    bound(&Bounds::t_lower), contrast.bounds ? with_commas(contrast.floor) : "-",
                    fmt::format("{}-{}-{}", contrast.wins, contrast.ties, contrast.losses),
                    to_text(contrast.verdict()), to_text(named.gate)});
  }
  return text_table(rows, "lrrrrrrll");
}

}  // namespace drop7
