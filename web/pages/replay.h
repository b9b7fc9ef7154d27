#pragma once

#include <string>
#include <vector>

#include "analysis/replay.h"

namespace drop7 {

// One game, or two side by side, which opens at their first difference.
std::string replay_page(const std::string& title, const std::vector<Replay>& games,
                        const std::string& judge);

}  // namespace drop7
