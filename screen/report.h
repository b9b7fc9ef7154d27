#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/pages/chart.h"
#include "screen/records/result.h"

namespace drop7 {

// report.html.
Page screen_report(const Run& run, const Result& result);

// Like "deep beats shallow by 41,000 points a game, and is adopted.", for each contrast.
std::string screen_answer(const Run& run, const Result& result);

// The share of games still going after each number of moves, in per cent, as the corners of a step
// curve (Kaplan-Meier). A censored or forfeited game leaves the count without ending.
std::vector<ChartPoint> survival_curve(std::span<const GameRecord> games);

}  // namespace drop7
