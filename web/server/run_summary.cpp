#include "web/server/run_summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "play/journal.h"
#include "screen/records/run_files.h"
#include "screen/report.h"
#include "train/report.h"

namespace drop7::web {
namespace {

Node curve_node(const std::string& name, const std::vector<ChartPoint>& points) {
  constexpr std::size_t kMostPoints = 100;
  Node kept = Node::list();
  for (std::size_t i = 0; i < points.size(); ++i) {
    if ((points.size() - 1 - i) % (points.size() / kMostPoints + 1) == 0)
      kept.push(Node::list(std::array{points[i].x, std::round(points[i].y)}));
  }
  return Node::table({{"name", name}, {"points", kept}});
}

// The nearest of its budgets.
std::optional<double> share_done(const RunHistory& run, const ChunkRecord& last) {
  std::optional<double> share;
  for (const auto& [budget, spent] : {std::pair<const char*, double>("moves", last.moves),
                                      {"games", last.games},
                                      {"wall-seconds", last.seconds}}) {
    if (!run.options.contains(budget) || run.options.at(budget).empty()) continue;
    if (const double goal = parse_real(run.options.at(budget).front()).value_or(0); goal > 0)
      share = std::max(share.value_or(0), std::min(spent / goal, 1.0));
  }
  return share;
}

Node training_summary(const fs::path& folder) {
  const RunHistory run = read_progress_log(folder / kProgressLogName);
  const ChunkRecord last = run.chunks.empty() ? ChunkRecord() : run.chunks.back();
  std::vector<ChartPoint> scores;
  for (const ChunkRecord& chunk : run.chunks) {
    if (chunk.mean_score) scores.push_back({static_cast<double>(chunk.moves), *chunk.mean_score});
  }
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
       {"caption", "Score in training, by moves"},
       {"curves", Node::list(std::array{curve_node("score", scores)})},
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
  Node curves = Node::list();
  Node players = Node::list();
  double played = 0;
  double planned = 0;
  for (std::size_t arm = 0; arm < run.arms.size(); ++arm) {
    std::vector<ChartPoint> means;
    double sum = 0;
    for (const GameRecord& game : run.arms[arm].games) {
      const auto count = static_cast<double>(means.size() + 1);
      means.push_back({count, (sum += static_cast<double>(game.score)) / count});
    }
    curves.push(curve_node(run.arms[arm].name, means));
    if (is_finished) players.push(run.arms[arm].name);
    played += static_cast<double>(means.size());
    planned += static_cast<double>(run.plan.arms.at(arm).games.value_or(run.plan.seeds.count)) /
               shard.count;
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
       {"caption", "Mean score so far, by games"},
       {"curves", curves},
       {"players", players}});
}

}  // namespace

Node run_summary(const fs::path& folder) {
  return fs::exists(folder / kProgressLogName) ? training_summary(folder) : screen_summary(folder);
}

}  // namespace drop7::web
