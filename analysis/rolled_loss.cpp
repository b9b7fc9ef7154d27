#include "analysis/rolled_loss.h"

#include <algorithm>

#include "search/leaf_memo.h"

namespace drop7 {
namespace {

MeanAndError behind(const RolloutFigures& figures, int column) {
  return std::ranges::find(figures.columns, column, &ColumnFigures::column)->behind;
}

}  // namespace

RolledChoice LossRoller::choose(const Position& position, int played, ColumnSet rivals,
                                std::uint32_t draw) const {
  const RolloutFigures figures = roll(position, rivals | 1 << played, draw, true);
  const MeanAndError lead = behind(figures, played);
  return {lead.mean > lead.standard_error.value_or(0) ? figures.leader : played, lead.mean};
}

double LossRoller::loss(const Position& position, int played, int better,
                        std::uint32_t draw) const {
  const RolloutFigures figures = roll(position, 1 << played | 1 << better, draw, false);
  return behind(figures, played).mean - behind(figures, better).mean;
}

RolloutFigures LossRoller::roll(const Position& position, ColumnSet columns, std::uint32_t draw,
                                bool drops_columns) const {
  const RolloutSettings settings{.position = position,
                                 .columns = columns,
                                 .seed = mix(sample_seed(position)) + draw,
                                 .horizon = trials_.horizon,
                                 .most_trials = trials_.count,
                                 .drops_columns = drops_columns,
                                 .threads = threads_};
  return roll_out(*trials_.player, judge_, settings).figures;
}

}  // namespace drop7
