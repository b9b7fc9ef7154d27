// Rankings, for people and for scripts. Each says that a round is not evidence of a mean.
#pragma once

#include "analysis/leaderboard/leaderboard.h"

namespace drop7 {

constexpr const char* kNotEvidence =
    "One round is mostly luck, and is not evidence of a mean score. The loss a move says more.";

Node ranking_node(const Ranking& ranking);
std::string rankings_text(const std::vector<Ranking>& rankings);
std::string rankings_csv(const std::vector<Ranking>& rankings);

}  // namespace drop7
