#include "screen/conclude.h"

#include <fmt/format.h>

#include "base/files/file.h"
#include "base/runtime/progress.h"
#include "records/register.h"
#include "report/screen.h"

namespace drop7 {
namespace {

namespace fs = std::filesystem;

std::string games_json(const Run& run) {
  const Plan& plan = run.plan;
  Node config = Node::table({{"planSha256", run.opening.plan_sha256},
                             {"seeds", to_text(plan.seeds)},
                             {"moveCap", plan.design.move_cap}});
  if (plan.judge) config.add("judgeSha256", plan.judge->model_sha256);
  return artifact_json(std::move(config), plan.seeds.start, run.arms);
}

}  // namespace

std::string conclude(const Run& run, const fs::path& folder, const fs::path& ledger, int threads) {
  const Result result = analyse(run, threads);
  const Node summary = result_node(run, result);
  const RunFiles files{plan_json(run.plan), opening_json(run.opening), games_json(run),
                       to_json(summary)};
  write_file(folder / kGamesFile, files.games);
  write_file(folder / kReportFile, screen_report(run, result));
  write_file(folder / kResultFile, files.result);  // last, since it marks the run as finished
  try {
    Register(ledger).enter(files, run.opening, folder);
  } catch (const UserError& error) {
    note(fmt::format("The run is not in the register; running it again enters it: {}",
                     error.what()));
  }
  return result_text(run, result);
}

}  // namespace drop7
