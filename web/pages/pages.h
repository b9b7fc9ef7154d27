// The pages that `replay` and `review` write. Each is one file, with nothing to fetch.
#pragma once

#include "analysis/replay.h"
#include "analysis/review.h"

namespace drop7 {

// One game, or two side by side, which opens at their first difference.
std::string replay_page(const std::string& title, const std::vector<Replay>& games,
                        const std::string& judge);

// `player` says whose games they are.
std::string review_page(const std::string& player, const Review& review, const std::string& judge);

}  // namespace drop7
