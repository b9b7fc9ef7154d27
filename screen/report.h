// A finished screen, for people. The terminal and the page show the same tables.
#pragma once

#include "base/pages/chart.h"
#include "base/pages/page.h"
#include "screen/records/result.h"
#include "screen/records/study_record.h"

namespace drop7 {

std::string screen_text(const Run& run, const Result& result);
// report.html.
// `folder` is the run's, for the curves of a study's models.
Page screen_report(const Run& run, const Result& result, const fs::path& folder = {});

// Like "deep beats shallow by 41,000 points a game (64 games, raw scores), and is adopted.", for
// each contrast.
std::string screen_answer(const Run& run, const Result& result);

// The share of games still going after each number of moves, in per cent, as the corners of a step
// curve (Kaplan-Meier). A censored or forfeited game leaves the count without ending.
std::vector<ChartPoint> survival_curve(std::span<const GameRecord> games);

// The part of a screen's report that says what its study trained, and what it chose.

std::string study_text(const StudyRecord& study);
// With the curves of those models whose logs are in the folder. Throws UserError for a damaged one.
Html study_sections(const StudyRecord& study, const fs::path& folder);

}  // namespace drop7
