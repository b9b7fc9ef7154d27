#include "tools/cli/train_command.h"

#include <fmt/format.h>

#include "base/runtime/progress.h"
#include "base/text/text.h"

namespace drop7 {
namespace {

std::string summary_text(const RunResult& result) {
  std::string text =
      fmt::format("{} after {} and {} in {}: {}.\nfinal   {}\n        SHA-256 {}\n",
                  result.finished ? "Finished" : "Stopped", counted(result.totals.moves, "move"),
                  counted(result.totals.games, "game"), duration_text(result.seconds),
                  result.reason, result.final_model.file.string(), result.final_model.sha256);
  if (result.held_out_error)
    text += fmt::format("        held-out error {:.1f} points\n", *result.held_out_error);
  if (!result.points.empty()) {
    const std::size_t best = best_point(result.points);
    text +=
        fmt::format("frozen  {}\n        SHA-256 {}\n        point {} of {}, {}, which chose it\n",
                    result.best_model.file.string(), result.best_model.sha256, best + 1,
                    result.points.size(), lead_text(result.points[best], result.validation));
  }
  return text + fmt::format("report  {}\n", result.report.string());
}

}  // namespace

void report_training(const TrainingJob& job, const RunResult& result, const std::string& format) {
  print(format == "json" ? to_json(to_node(result)) : summary_text(result));
  if (result.finished) return;
  // To be started again with the same memory would get it no further.
  if (job.continues && result.stopped_by(StopReason::kMemory))
    throw UserError("the run needs more memory to go on");
  if (job.continues) throw Paused("paused; the same command goes on");
  if (result.stopped_by(StopReason::kInterrupt))
    throw Interrupted("interrupted; add --resume to go on");
  note("Add --resume to go on.");
}

}  // namespace drop7
