#include "screen/conclude.h"

#include "base/files/file.h"
#include "base/runtime/progress.h"
#include "screen/records/register.h"
#include "screen/report.h"

namespace drop7 {
namespace {

// Records the run's block as read and done with, and adds why it is not fresh under this ledger.
void admit(Register& runs, Run& run, std::vector<std::string> owners, const fs::path& folder) {
  owners.insert(owners.begin(), run.opening.lease);
  const std::vector<std::string> reasons =
      runs.claims().admit(owners, run.plan.seeds, fs::canonical(folder).string());
  runs.claims().close(owners, run.plan.seeds);
  run.opening.add_reasons(reasons.empty() ? runs.rivals(run.plan.seeds) : reasons);
}

std::string games_json(const Run& run) {
  const Plan& plan = run.plan;
  Node config = Node::table({{"planSha256", run.opening.plan_sha256},
                             {"seeds", to_text(plan.seeds)},
                             {"moveCap", plan.design.move_cap}});
  if (plan.judge) config.add("judgeSha256", plan.judge->model_sha256);
  return artifact_json(std::move(config), plan.seeds.start, run.arms);
}

}  // namespace

ScreenResult conclude(Run run, const std::vector<std::string>& shard_leases, const fs::path& folder,
                      const fs::path& ledger, int threads) {
  Result result = analyse(run, threads);
  RunFiles files{run.plan.text, {}, games_json(run)};
  write_file(folder / kGamesFile, files.games);
  Register runs(ledger);
  run.opening.add_reasons(runs.doubts());
  runs.ledger().database().transaction([&] {
    const std::optional<Opening> entered = runs.find(files.plan, files.games);
    entered ? run.opening.add_reasons(entered->read_before)
            : admit(runs, run, shard_leases, folder);
    run.opening.attempts = entered ? entered->attempts : runs.attempts_like(run);
    find_obstacles(run, result);
    files.opening = to_json(to_node(run.opening));
    files.result = to_json(result_node(run, result));
    if (!entered) runs.enter(files, run.opening, folder);
  });
  write_file(folder / kOpeningFile, files.opening);
  write_file(folder / kReportFile, page_file(screen_report(run, result, folder)));
  write_file(folder / kResultFile, files.result);  // last, since it marks the run as finished
  return {screen_text(run, result), true, std::move(run), std::move(result)};
}

ScreenResult recall(const fs::path& folder, const fs::path& ledger, int threads) {
  const RunFiles files = read_run_files(folder);
  Run run = parse_run(files);
  Result result = recompute(run, files, threads);
  const bool was_fresh = run.opening.fresh();
  Register runs(ledger);
  runs.ledger().database().transaction([&] {
    if (runs.find(files.plan, files.games)) return;
    admit(runs, run, {}, folder);
    if (run.opening.fresh() == was_fresh) return runs.enter(files, run.opening, folder);
    note(
        "The stored result calls its seeds fresh, and this ledger does not, so the run is left out "
        "of its register");
  });
  find_obstacles(run, result);
  return {screen_text(run, result), true, std::move(run), std::move(result)};
}

}  // namespace drop7
