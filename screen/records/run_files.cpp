#include "screen/records/run_files.h"

#include <fmt/format.h>

#include "base/files/compression.h"
#include "base/files/sha256.h"
#include "base/text/text.h"

namespace drop7 {

fs::path stored_path(const fs::path& folder, const std::string& name) {
  const fs::path compressed = folder / (name + ".zst");
  return !fs::exists(folder / name) && fs::exists(compressed) ? compressed : folder / name;
}

bool holds_finished_screen(const fs::path& folder) {
  return fs::exists(stored_path(folder, kPlanFile)) && fs::exists(stored_path(folder, kResultFile));
}

RunFiles read_run_files(const fs::path& folder) {
  if (!holds_finished_screen(folder))
    throw UserError(folder.string() + " holds no finished screen");
  const auto read = [&](const char* name) {
    return open_decompressed(stored_path(folder, name))->read_rest(kLargestTextFile);
  };
  return {read(kPlanFile), read(kOpeningFile), read(kGamesFile), read(kResultFile)};
}

Run parse_run(const RunFiles& files) {
  Run run{reading(kPlanFile, [&] { return parse_plan(files.plan); }),
          reading(kOpeningFile, [&] { return parse_opening(files.opening); }),
          reading(kGamesFile, [&] { return parse_artifact(files.games); })};
  if (sha256_of(bytes_of(files.plan)) != run.opening.plan_sha256) {
    throw UserError(fmt::format("{} is not the plan that {} opened", kPlanFile, kOpeningFile));
  }
  return run;
}

Result recompute(const Run& run, const RunFiles& files, int threads) {
  // Student's t and logarithms may differ in their last bits between C libraries.
  constexpr double kTolerance = 1e-9;
  Result result = reading(kGamesFile, [&] { return analyse(run, threads); });
  reading(kResultFile, [&] {
    const Node stored = parse_json(files.result);
    stored.require_format(kResultFormat, kOpeningVersion);
    if (const auto place = first_difference(result_node(run, result), stored, kTolerance)) {
      throw UserError(fmt::format("{} does not follow from {}", *place, kGamesFile));
    }
  });
  return result;
}

RunFolder screen_folder(const fs::path& folder) {
  return {folder,
          "screen",
          {kOpeningFile, kGamesFile, kResultFile, kReportFile, kExperimentFile, kSourcesFile},
          fs::exists(folder / kOpeningFile)};
}

void require_no_stray_results(const fs::path& folder) {
  if (fs::exists(folder / kOpeningFile)) return;
  for (const char* name :
       {kJournalFile, kGamesFile, kResultFile, kReportFile, kExperimentFile, kSourcesFile}) {
    if (!fs::exists(stored_path(folder, name))) continue;
    throw UserError(
        fmt::format("{} is there already, and is not this screen's: choose another --out",
                    (folder / name).string()));
  }
}

}  // namespace drop7
