#include "screen/records/run_files.h"

#include <fmt/format.h>

#include "base/files/compression.h"
#include "base/files/sha256.h"
#include "play/runner.h"

namespace drop7 {
namespace {

// Student's t and logarithms may differ in their last bits between C libraries.
constexpr double kTolerance = 1e-9;

std::string read_stored(const fs::path& file) {
  return open_decompressed(stored_path(file))->read_rest(kLargestTextFile);
}

Run parse_opened(const RunFiles& files) {
  Run run{reading(kPlanFile, [&] { return parse_plan(files.plan); }),
          from_json<Opening>(files.opening, kOpeningFile)};
  if (sha256_of(bytes_of(files.plan)) != run.opening.plan_sha256)
    throw UserError(fmt::format("{} has changed since its block was opened", kPlanFile));
  return run;
}

// `now`, with only the keys that `stored` has, and in their order.
Node with_keys_of(const Node& stored, const Node& now) {
  if (stored.kind() != now.kind() || now.kind() < Node::Kind::kList) return now;
  const bool is_list = now.kind() == Node::Kind::kList;
  if (is_list && now.items().size() != stored.items().size()) return now;
  Node kept = is_list ? Node::list() : Node::table();
  for (std::size_t i = 0; const Node& was : is_list ? stored.items() : stored.members()) {
    const Node* same = is_list ? &now.items()[i++] : now.find(was.key());
    kept.add(was.key(), same != nullptr ? with_keys_of(was, *same) : Node());
  }
  return kept;
}

// A quick check that finds a damaged game: each arm's totals must be those in the result.
void require_stored_totals(const Run& run, const Node& result) {
  const std::vector<Node>& stored = result.at("arms").items();
  for (std::size_t i = 0; i < std::min(stored.size(), run.arms.size()); ++i) {
    for (const Node totals = block_summary_node(run.arms[i].games, run.arms[i].beta);
         const Node& total : totals.members()) {
      const Node* was = stored[i].find(total.key());
      if (was != nullptr && first_difference(with_keys_of(*was, total), *was, kTolerance))
        throw UserError(
            fmt::format("arms[{}].{} does not follow from {}", i, total.key(), kGamesFile));
    }
  }
}

// What a release that wrote an earlier version would have stored. It had fewer keys, and counted
// wins, ties and losses by the adjusted differences.
Node as_earlier_version(const Node& stored, const Run& run, Result result) {
  for (std::size_t i = 0; i < result.contrasts.size(); ++i) {
    const ContrastPlan& plan = run.plan.design.contrasts[i];
    if (plan.shares_betas) stored.at("version").fail("the version is older than its plan's");
    if (auto& adjusted = result.contrasts[i].adjusted)
      adjusted->contrast.count_signs(
          paired_scores(run.arms, plan, Scores::kAdjusted).differences());
  }
  return with_keys_of(stored, result_node(run, result));
}

}  // namespace

bool holds_finished_screen(const fs::path& folder) {
  return fs::exists(stored_path(folder / kPlanFile)) &&
         fs::exists(stored_path(folder / kResultFile));
}

RunFiles read_run_files(const fs::path& folder) {
  if (!holds_finished_screen(folder))
    throw UserError(folder.string() + " holds no finished screen");
  return {read_stored(folder / kPlanFile), read_stored(folder / kOpeningFile),
          read_stored(folder / kGamesFile), read_stored(folder / kResultFile)};
}

Run parse_run(const RunFiles& files) {
  Run run = parse_opened(files);
  run.arms = reading(kGamesFile, [&] { return parse_artifact(files.games); });
  if (!files.result.empty())
    reading(kResultFile, [&] { require_stored_totals(run, parse_json(files.result)); });
  return run;
}

Run read_opened_screen(const fs::path& folder) {
  const RunFiles files{read_stored(folder / kPlanFile), read_stored(folder / kOpeningFile)};
  return reading(folder.string(), [&] { return parse_opened(files); });
}

Result recompute(const Run& run, const RunFiles& files, int threads) {
  Result result = reading(kGamesFile, [&] { return analyse(run, threads); });
  reading(kResultFile, [&] {
    const Node stored = parse_json(files.result);
    const bool is_current =
        Keys(nullptr, &stored).format(kResultFormat, kResultVersion) == kResultVersion;
    const Node due =
        is_current ? result_node(run, result) : as_earlier_version(stored, run, result);
    if (const auto found =
            first_difference(due.without("version"), stored.without("version"), kTolerance))
      throw UserError(fmt::format("{} does not follow from {}", found->place, kGamesFile));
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
    if (fs::exists(stored_path(folder / name))) throw_stray_file(folder / name);
  }
}

void throw_stray_file(const fs::path& file) {
  throw UserError(file.string() +
                  " is there already, and is not this screen's: choose another --out");
}

}  // namespace drop7
