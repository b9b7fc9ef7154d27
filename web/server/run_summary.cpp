#include "web/server/run_summary.h"

#include <fmt/format.h>

#include "play/block.h"
#include "play/journal.h"
#include "screen/records/run_files.h"
#include "screen/report.h"
#include "train/report.h"

namespace drop7::web {
namespace {

constexpr const char* kNoVerdict =
    "There is no verdict until its games are played; means along the way are not one.";

Curve thinned_curve(const Curve& curve) { return {curve.name, thinned(curve.points)}; }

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

// The first of three curves that the run has. Under a teacher, the games are the teacher's, so the
// held-out error says more than their score. A run on labels or a corpus plays no games.
void add_training_curve(const RunHistory& run, RunSummary& summary) {
  using Chunk = const ChunkRecord&;
  using Figure = std::optional<double>;
  const auto add = [&](const char* caption, std::size_t least_points, Figure (*figure_in)(Chunk)) {
    const Curve curve = chunk_curve(run, "", figure_in);
    if (!summary.curves.empty() || curve.points.size() < least_points) return;
    summary.caption = caption;
    summary.curves = {thinned_curve(curve)};
  };
  add("Held-out error, by moves", 2, [](Chunk chunk) { return chunk.held_out_error; });
  add("Raw score in training, by moves", 1, [](Chunk chunk) { return chunk.mean_score; });
  add("Error in training, by moves", 1, [](Chunk chunk) -> Figure { return chunk.mean_error; });
}

RunSummary training_summary(const fs::path& folder) {
  const RunHistory run = read_progress_log(folder / kProgressLogName);
  const ChunkRecord last = run.chunks.empty() ? ChunkRecord() : run.chunks.back();
  RunSummary summary{
      .kind = "Training " + run.subject,
      .answer = training_answer(run),
      .is_finished = run.finished,
      .has_no_ending = run.stop_reason.empty(),
      .progress = fmt::format("{} in {}", counted(last.moves, "move"), duration_text(last.seconds)),
      .share = share_done(run, last),
      .command = fmt::format("drop7 train {} --resume --out {}",
                             shell_word(run.subject.substr(0, run.subject.find(' '))),
                             shell_word(folder.string()))};
  add_training_curve(run, summary);
  if (!model_to_use(run).empty() && !run.subject.starts_with("survival"))
    summary.players = {model_to_use(run)};
  return summary;
}

RunSummary screen_summary(const fs::path& folder) {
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
  std::vector<std::string> players;
  double played = 0;
  double planned = 0;
  for (const ArmGames& arm : run.arms) {
    planned += static_cast<double>(run.plan.games_of(means.size())) / shard.count;
    played += static_cast<double>(arm.games.size());
    means.push_back(thinned_curve(running_mean(arm.name, scores_of(arm.games))));
    if (is_finished) players.push_back(arm.name);
  }
  return {.kind = "Screen",
          .answer = is_finished ? screen_answer(run, analyse(run)) : kNoVerdict,
          .is_finished = is_finished,
          .progress = fmt::format("{} of {}", with_commas(played), counted(planned, "game")),
          .share = std::min(played / planned, 1.0),
          .command = kept_command(folder, "screen"),
          .caption = "Mean raw score so far, by games",
          .curves = means,
          .players = players};
}

RunSummary study_summary(const fs::path& folder) {
  const bool is_screening = fs::exists(folder / kPlanFile) || holds_finished_screen(folder);
  RunSummary summary = is_screening ? screen_summary(folder) : RunSummary{.answer = kNoVerdict};
  summary.kind = "Study";
  summary.steps = study_steps(folder);
  summary.is_screening = is_screening;
  if (summary.command.empty()) summary.command = kept_command(folder, "study");
  return summary;
}

}  // namespace

Page run_report(const fs::path& folder) {
  if (holds_training_log(folder)) return training_report(folder);
  if (!holds_finished_screen(folder))
    throw UserError(folder.string() + " holds neither a training run nor a finished screen");
  const Run run = parse_run(read_run_files(folder));
  return screen_report(run, analyse(run), folder);
}

RunSummary run_summary(const fs::path& folder) {
  if (fs::exists(folder / kStudyFile)) return study_summary(folder);
  return holds_training_log(folder) ? training_summary(folder) : screen_summary(folder);
}

}  // namespace drop7::web
