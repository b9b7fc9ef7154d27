#pragma once

#include <string>

#include "analysis/review.h"

namespace drop7 {

// `player` says whose games they are.
std::string review_page(const std::string& player, const Review& review, const std::string& judge);

}  // namespace drop7
