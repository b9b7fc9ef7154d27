// Rankings, for people and for scripts. Each says that a round is not evidence of a mean.
#pragma once

#include "analysis/leaderboard/leaderboard.h"
#include "base/text/table.h"

namespace drop7 {

constexpr const char* kNotEvidence =
    "One round is mostly luck, and is not evidence of a mean score. The loss a move says more.";

Row entry_row(const RankedGame& entry);
Table ranking_table(const Ranking& ranking);
Node ranking_node(const Ranking& ranking);

}  // namespace drop7
