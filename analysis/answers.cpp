#include "analysis/answers.h"

namespace drop7 {

Node decision_node(const std::string& policy, const Position& position, const Decision& decision) {
  return Node::table({{"policy", policy},
                      {"board", to_text(position.board)},
                      {"next", position.next_disc},
                      {"rise", position.moves_until_rise},
                      {"column", decision.column},
                      {"values", Node::list(decision.values)},
                      {"depth", decision.depth},
                      {"work", decision.work}});
}

Node rollout_node(const Rollout& rollout, const RolloutSettings& settings) {
  const RolloutFigures& figures = rollout.figures;
  Node node = Node::table({{"policy", rollout.player},
                           {"horizon", settings.horizon},
                           {"leader", figures.leader},
                           {"ending", rollout.ending},
                           {"beta", figures.beta},
                           {"plain_trials", figures.plain_trials}});
  Node& columns = node.add("columns", Node::list());
  for (const ColumnFigures& each : figures.columns) {
    columns.push(Node::table({{"column", each.column},
                              {"mean", each.value.mean},
                              {"standard_error", each.value.standard_error},
                              {"trials", each.trials},
                              {"behind", each.behind.mean},
                              {"behind_standard_error", each.behind.standard_error},
                              {"chance_best", each.chance_best}}));
  }
  return node;
}

}  // namespace drop7
