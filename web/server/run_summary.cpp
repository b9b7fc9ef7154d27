#include "web/server/run_summary.h"

#include <fmt/format.h>

#include "play/block.h"
#include "play/journal.h"
#include "screen/records/run_files.h"
#include "screen/report.h"
#include "train/report.h"

namespace drop7::web {
namespace {

constexpr int kChartHeight = 150;

// The nearest of its budgets.
std::optional<double> share_done(const RunHistory& run, const ChunkRecord& last) {
  std::optional<double> share;
  for (const auto& [budget, spent] : {std::pair<const char*, double>("moves", last.moves),
                                      {"games", last.games},
                                      {"wall-seconds", last.seconds}}) {
    const Node* setting = run.settings.find(budget);
    if (const double goal = setting != nullptr ? setting->real() : 0; goal > 0)
      share = std::max(share.value_or(0), std::min(spent / goal, 1.0));
  }
  return share;
}

Node training_summary(const fs::path& folder) {
  const RunHistory run = read_progress_log(folder / kProgressLogName);
  const ChunkRecord last = run.chunks.empty() ? ChunkRecord() : run.chunks.back();
  const Curve scores =
      chunk_curve(run, "", [](const ChunkRecord& chunk) { return chunk.mean_score; });
  const bool can_play = !model_to_use(run).empty() && !run.subject.starts_with("survival");
  return Node::table(
      {{"kind", "Training " + run.subject},
       {"state", run.stop_reason.empty() ? "open"
                 : run.finished          ? "finished"
                                         : "stopped"},
       {"answer", training_answer(run)},
       {"progress",
        fmt::format("{} in {}", counted(last.moves, "move"), duration_text(last.seconds))},
       {"share", share_done(run, last)},
       {"chart", chart("Raw score in training, by moves", {scores}, kChartHeight).markup()},
       {"players", can_play ? Node::list(std::array{model_to_use(run)}) : Node::list()}});
}

Node screen_summary(const fs::path& folder) {
  const bool is_finished = holds_finished_screen(folder);
  Run run;
  Shard shard;
  if (is_finished) {
    run = parse_run(read_run_files(folder));
  } else {
    run.plan = reading(kPlanFile, [&] { return parse_plan(read_text_file(folder / kPlanFile)); });
    for (const ArmPlan& arm : run.plan.arms) run.arms.push_back({arm.name});
    if (fs::exists(folder / kJournalFile)) {
      const JournalContents journal = read_journal(folder / kJournalFile);
      shard = journal.shard;
      for (const ArmGame& entry : journal.entries) {
        if (entry.arm < run.arms.size()) run.arms[entry.arm].games.push_back(entry.game);
      }
    }
  }
  std::vector<Curve> means;
  Node players = Node::list();
  double played = 0;
  double planned = 0;
  for (const ArmGames& arm : run.arms) {
    planned += static_cast<double>(run.plan.games_of(means.size())) / shard.count;
    played += static_cast<double>(arm.games.size());
    means.push_back(running_mean(arm.name, scores_of(arm.games)));
    if (is_finished) players.push(arm.name);
  }
  return Node::table(
      {{"kind", "Screen"},
       {"state", is_finished ? "finished" : "open"},
       {"answer",
        is_finished
            ? screen_answer(run, analyse(run))
            : "There is no verdict until its games are played; means along the way are not one."},
       {"progress", fmt::format("{} of {}", with_commas(played), counted(planned, "game"))},
       {"share", std::min(played / planned, 1.0)},
       {"chart", chart("Mean raw score so far, by games", means, kChartHeight).markup()},
       {"players", players}});
}

}  // namespace

Page run_report(const fs::path& folder) {
  if (holds_training_log(folder)) return training_report(folder);
  if (!holds_finished_screen(folder))
    throw UserError(folder.string() + " holds neither a training run nor a finished screen");
  const Run run = parse_run(read_run_files(folder));
  return screen_report(run, analyse(run), folder);
}

Node run_summary(const fs::path& folder) {
  return holds_training_log(folder) ? training_summary(folder) : screen_summary(folder);
}

}  // namespace drop7::web
