// A screen as it is stored, in its folder, in the register or in a published copy.
#pragma once

#include "base/runs/run_folder.h"
#include "screen/records/result.h"

namespace drop7 {

constexpr const char* kPlanFile = "preregistration.json";
constexpr const char* kOpeningFile = "opening.json";
constexpr const char* kJournalFile = "games.journal";
constexpr const char* kGamesFile = "games.json";
constexpr const char* kResultFile = "result.json";
constexpr const char* kReportFile = "report.html";
constexpr const char* kExperimentFile = "screened.toml";
constexpr const char* kSourcesFile = "sources.json";

// The text of each file.
struct RunFiles {
  std::string plan;
  std::string opening;
  std::string games{};
  std::string result{};
};

// Whether the folder holds a finished screen, published or not.
bool holds_finished_screen(const fs::path& folder);

// These throw UserError, naming the file at fault.
RunFiles read_run_files(const fs::path& folder);
// If there is a result, the games must add up to its totals.
Run parse_run(const RunFiles& files);
// Without its games, so the screen need not be finished.
Run read_opened_screen(const fs::path& folder);
// Recomputes every figure and verdict from the games, and throws unless they are the stored ones.
Result recompute(const Run& run, const RunFiles& files, int threads = 1);

// The preregistration and the journal come before the opening, and are the caller's to check.
RunFolder screen_folder(const fs::path& folder);

// Throws UserError if the folder holds results that no opened screen accounts for.
void require_no_stray_results(const fs::path& folder);
[[noreturn]] void throw_stray_file(const fs::path& file);

}  // namespace drop7
