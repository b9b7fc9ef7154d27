#include "screen/conclude.h"

#include "base/files/file.h"
#include "base/runtime/progress.h"
#include "screen/records/register.h"
#include "screen/report.h"

namespace drop7 {
namespace {

// Records the run's block as read and done with, and says why it is not fresh under this ledger.
std::vector<std::string> admit(Register& runs, const Run& run,
                               const std::vector<std::string>& owners, const fs::path& folder) {
  std::vector<std::string> reasons =
      runs.claims().admit(owners, run.plan.seeds, fs::canonical(folder).string());
  runs.claims().close(owners, run.plan.seeds);
  return reasons.empty() ? runs.rivals(run.plan.seeds) : reasons;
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

std::string conclude(Run run, const std::vector<std::string>& owners, const fs::path& folder,
                     const fs::path& ledger, int threads) {
  run.opening.version = kOpeningVersion;
  RunFiles files{plan_json(run.plan), {}, {}, {}};
  Result result = analyse(run, threads);
  files.games = games_json(run);
  write_file(folder / kGamesFile, files.games);
  const auto decide = [&] {
    find_obstacles(run, result);
    files.opening = opening_json(run.opening);
    files.result = to_json(result_node(run, result));
  };

  const std::unique_ptr<Register> runs = open_register(ledger);
  if (runs && runs->ledger().database().is_on_disk()) {
    runs->ledger().database().transaction([&] {
      if (const auto entered = runs->find(files.plan, files.games)) {
        const Opening stored = parse_opening(entered->opening);
        run.opening.add_reasons(stored.read_before);
        run.opening.attempts = stored.attempts;
        return decide();
      }
      run.opening.add_reasons(admit(*runs, run, owners, folder));
      run.opening.attempts = runs->attempts_like(run);
      decide();
      runs->enter(files, run.opening, folder);
    });
  } else {
    run.opening.add_reasons({no_ledger_reason()});
    decide();
  }

  write_file(folder / kOpeningFile, files.opening);
  write_file(folder / kReportFile, page_file(screen_report(run, result)));
  write_file(folder / kResultFile, files.result);  // last, since it marks the run as finished
  return result_text(run, result);
}

std::string recall(Run run, const RunFiles& files, const fs::path& folder, const fs::path& ledger,
                   int threads) {
  Result result = recompute(run, files, threads);
  const bool was_fresh = run.opening.fresh();
  if (const std::unique_ptr<Register> runs = open_register(ledger)) {
    runs->ledger().database().transaction([&] {
      if (runs->find(files.plan, files.games)) return;
      run.opening.add_reasons(admit(*runs, run, {run.opening.lease}, folder));
      if (run.opening.fresh() == was_fresh) return runs->enter(files, run.opening, folder);
      note(
          "The stored result calls its seeds fresh, and this ledger does not, so the run is left "
          "out of its register");
    });
  }
  find_obstacles(run, result);
  return result_text(run, result);
}

}  // namespace drop7
