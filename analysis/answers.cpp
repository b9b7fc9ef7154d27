#include "analysis/answers.h"

#include <fmt/format.h>

#include "base/text/table.h"

namespace drop7 {
namespace {

Table columns_table(const RolloutFigures& figures) {
  Table table;
  for (const ColumnFigures& each : figures.columns) {
    table.push_back(
        {{"column", "column", each.column},
         {"mean", "", each.value.mean},
         {"standard_error", "", each.value.standard_error},
         figure("points to come", to_text(each.value)),
         {"behind", "", each.behind.mean},
         {"behind_standard_error", "", each.behind.standard_error},
         figure("behind", each.column == figures.leader ? "leads" : to_text(each.behind)),
         {"chance_best", "chance best", each.chance_best, percent<1>},
         {"trials", "trials", each.trials}});
  }
  return table;
}

}  // namespace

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

Node rollout_node(const Rollout& rollout) {
  return Node::table({{"policy", rollout.player},
                      {"horizon", rollout.horizon},
                      {"leader", rollout.figures.leader},
                      {"ending", rollout.ending},
                      {"beta", rollout.figures.beta},
                      {"plain_trials", rollout.figures.plain_trials},
                      {"columns", table_node(columns_table(rollout.figures))}});
}

std::string rollout_text(const Rollout& rollout) {
  const std::optional<double>& worth = rollout.figures.plain_trials;
  return fmt::format(
      "{} plays on {}\n{}It ended because {}.{}\n", rollout.player,
      rollout.horizon ? fmt::format("to move {}, and the judge values the rest", *rollout.horizon)
                      : "to the end",
      table_text(columns_table(rollout.figures)), rollout.ending,
      worth ? fmt::format(" A trial was worth {} plain ones.", with_commas(*worth)) : "");
}

}  // namespace drop7
