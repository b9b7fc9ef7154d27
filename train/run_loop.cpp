#include "train/run_loop.h"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <mutex>
#include <utility>

#include "base/runs/run_folder.h"
#include "base/runtime/machine.h"
#include "base/runtime/parallel.h"
#include "base/runtime/progress.h"
#include "base/text/identity.h"
#include "base/text/text.h"
#include "drop7/error.h"
#include "train/progress_log.h"
#include "train/report.h"
#include "train/run_budget.h"
#include "train/stop_watcher.h"
#include "train/validation.h"

namespace drop7 {
namespace {

constexpr double kCheckpointSeconds = 600;
constexpr std::uint64_t kMovesPerHeldOutError = 1 << 22;
constexpr double kMeterSteps = 1e6;
constexpr const char* kReportName = "report.html";

bool holds_model(const fs::path& folder, const std::string& stem) {
  std::error_code missing;
  return std::ranges::any_of(fs::directory_iterator(folder, missing),
                             [&](const auto& entry) { return entry.path().stem() == stem; });
}

// `drop7 report` may write a run's page at any time, and the run may replace such a page.
bool holds_page(const fs::path& folder) {
  const std::string blank = page_file({});
  return fs::is_regular_file(folder / kReportName) &&
         InputFile(folder / kReportName).starts_with(blank.substr(0, blank.find("script-src")));
}

RunFolder training_folder(const fs::path& folder) {
  const fs::path log = folder / kProgressLogName;
  std::vector<std::string> files = {log.filename(), "reference.json"};
  if (!holds_page(folder)) files.emplace_back(kReportName);
  for (const std::string stem : {"final", "best", "checkpoint"})
    files.insert(files.end(), {stem + ".d7t", stem + ".d7n"});
  return {folder, "training", files,
          holds_checkpoint(folder) ||
              (fs::exists(log) && InputFile(log).starts_with(R"({"event": "start")"))};
}

void require_usable_folder(const RunSettings& settings) {
  const bool has_checkpoint = holds_checkpoint(settings.folder);
  if (settings.resume && !has_checkpoint) {
    throw UserError(settings.folder.string() + " holds no checkpoint to resume from");
  }
  if (!settings.resume && (has_checkpoint || holds_model(settings.folder, "final") ||
                           holds_model(settings.folder, "best"))) {
    throw UserError(fmt::format("{} already holds a run: {}choose another --out",
                                settings.folder.string(),
                                has_checkpoint ? "add --resume, or " : ""));
  }
}

ChunkRecord chunk_between(const TrainingTotals& before, const TrainingTotals& after,
                          double seconds) {
  const double moves = std::max<double>(after.moves - before.moves, 1);
  ChunkRecord record;
  record.moves = after.moves;
  record.games = after.games;
  if (after.games > before.games) {
    record.mean_score = static_cast<double>(after.points - before.points) /
                        static_cast<double>(after.games - before.games);
  }
  record.mean_error = (after.error - before.error) / moves;
  record.moves_per_second = moves / std::max(seconds, 1e-9);
  record.memory_bytes = resident_memory();
  return record;
}

std::string progress_detail(const ChunkRecord& chunk) {
  return fmt::format("{} moves, {}{}/s, {}", with_commas(chunk.moves),
                     chunk.mean_score ? "mean " + with_commas(*chunk.mean_score) + ", " : "",
                     with_commas(chunk.moves_per_second), byte_count_text(chunk.memory_bytes));
}

// One piece of a run, from its start or its checkpoint to its next stop.
class Run {
 public:
  Run(const RunSettings& settings, Learner& learner, Validator& validator, RunState state)
      : settings_(settings), learner_(learner), validator_(validator), state_(std::move(state)) {}

  RunResult go() {
    log_.start(settings_, learner_.settled_options(), validator_.description(), totals_.moves);
    if (!state_.points.empty() && state_.best_sha256.empty())
      take_frozen({totals_.moves, learner_.save_model(file("best"), provenance())});
    std::optional<StopReason> reason;
    while (!(reason = settle())) train_chunk();
    return finish(*reason);
  }

 private:
  double seconds() const { return earlier_seconds_ + stopwatch_.seconds(); }
  fs::path file(const std::string& stem) const {
    return settings_.folder / (stem + learner_.file_extension());
  }

  // Does what is due between two chunks, and says why the run must end, if it must.
  std::optional<StopReason> settle() {
    const ValidationSettings& validation = settings_.validation;
    if (saving_.valid() && saving_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
      await_saving();
    // However short the time, a run takes its first step.
    const auto goal = totals_.moves == 0 ? std::nullopt : budget_.goal_reached(totals_, seconds());
    if (goal && std::exchange(has_trained_, false)) learner_.conclude(settings_.threads);
    if (validation_due(goal.has_value()) && !validate()) return reason_to_pause();
    if (goal) {
      finished_ = true;
      return goal;
    }
    if (has_plateaued(state_.points, validation.plateau_window, validation.plateau_min_points)) {
      finished_ = true;
      return StopReason::kPlateau;
    }
    if (const auto pause = reason_to_pause()) return pause;
    if (settings_.checkpoints && checkpoint_due()) save(/*is_best=*/false);
    return std::nullopt;
  }

  std::optional<StopReason> reason_to_pause() {
    if (const auto seen = watcher_.look()) return seen;
    return budget_.must_pause(seconds()) ? std::optional(StopReason::kWallClock) : std::nullopt;
  }

  void train_chunk() {
    const TrainingTotals before = totals_;
    const Stopwatch stopwatch;
    const bool is_late = before.moves == 0 && budget_.goal_reached(before, seconds());
    // A chunk that the clock cut short goes on at its learning rate, so the clock changes no model.
    if (!std::exchange(was_cut_short_, false)) games_before_chunk_ = before.games;
    const std::uint64_t end = is_late ? 1 : budget_.chunk_end(before.moves);
    training_ = has_trained_ = true;
    learner_.train(
        {.until_moves = end,
         .until_games = settings_.games.value_or(UINT64_MAX),
         .threads = settings_.threads,
         .should_stop =
             [&] {
               return watcher_.seen() || checkpoint_due_by_clock() ||
                      (!is_late && budget_.out_of_time(seconds()));
             },
         .share_spent =
             [&](std::uint64_t moves) {
               return budget_.share_spent(moves, games_before_chunk_, seconds());
             },
         .may_allocate = [&](std::uint64_t bytes) { return watcher_.may_allocate(bytes); }});
    training_ = false;
    was_cut_short_ = checkpoint_due_by_clock() && learner_.totals().moves < end;
    ChunkRecord record = chunk_between(before, learner_.totals(), stopwatch.seconds());
    record.seconds = seconds();
    record.learning_rate = learner_.learning_rate();
    if (record.moves >= next_multiple(before.moves, kMovesPerHeldOutError) ||
        budget_.goal_reached(learner_.totals(), seconds()))
      record.held_out_error = learner_.held_out_error(settings_.threads);
    held_out_error_ = record.held_out_error;
    log_.chunk(record);
    if (const std::uint64_t every = settings_.validation.quick_every;
        every != 0 && record.moves >= next_multiple(before.moves, every)) {
      if (const auto mean =
              validator_.quick_mean(learner_.leaf(), [&] { return watcher_.seen().has_value(); })) {
        log_.quick(record.moves, *mean);
        note(fmt::format("At {} moves, one ply: mean {}", with_commas(record.moves),
                         with_commas(*mean)));
      }
    }
    const std::lock_guard lock(shown_mutex_);
    totals_ = learner_.totals();
    detail_ = progress_detail(record);
  }

  std::uint64_t meter_steps() const {
    return static_cast<std::uint64_t>(kMeterSteps * budget_.progress(totals_, seconds()));
  }

  void show_progress() {
    const std::lock_guard lock(shown_mutex_);
    if (training_) meter_.update(meter_steps(), detail_);
  }

  bool validation_due(bool at_goal) const {
    const ValidationSettings& validation = settings_.validation;
    if (validation.seeds.count == 0) return false;
    const std::uint64_t last = state_.points.empty() ? 0 : state_.points.back().moves;
    if (at_goal) return state_.points.empty() || totals_.moves > last;
    return validation.every_moves != 0 &&
           totals_.moves >= next_multiple(last, validation.every_moves);
  }

  // False if it was stopped; the point is then still due when the run resumes.
  bool validate() {
    const auto point = validator_.measure(learner_.leaf(), totals_.moves, [&] {
      return watcher_.seen() || budget_.must_pause(seconds());
    });
    if (!point) return false;
    state_.points.push_back(*point);
    log_.validation(*point);
    const bool best = best_point(state_.points) + 1 == state_.points.size();
    note(fmt::format("Point {} at {} moves: mean {}, {}lead {} ± {}{}", state_.points.size(),
                     with_commas(point->moves), with_commas(point->mean),
                     settings_.validation.luck ? "luck-adjusted " : "",
                     signed_with_commas(point->margin), with_commas(point->standard_error),
                     best ? ", the greatest so far" : ""));
    if (best) save(/*is_best=*/true);
    return true;
  }

  struct Frozen {
    std::uint64_t moves;
    std::string sha256;  // empty if only a checkpoint was saved
  };

  void take_frozen(const Frozen& frozen) {
    if (frozen.sha256.empty()) return;
    state_.best_sha256 = frozen.sha256;
    log_.frozen(frozen.moves, frozen.sha256);
  }

  void await_saving() {
    if (saving_.valid()) take_frozen(saving_.get());
  }

  // With many threads waiting, and memory to spare, a copy is saved while they go on.
  void save(bool is_best) {
    await_saving();
    if (is_best) state_.best_sha256.clear();
    const auto write = [is_best, wanted = settings_.checkpoints, checkpoint = file("checkpoint"),
                        best = file("best"), record = checkpoint_record()](const Learner& learner) {
      // The checkpoint comes first, so that no crash leaves one that disagrees with the frozen
      // file.
      if (wanted) learner.save_checkpoint(checkpoint, record);
      return Frozen{learner.totals().moves,
                    is_best ? learner.save_model(best, {record.seeds_read, {}}) : ""};
    };
    const bool has_room = 3 * resident_memory() < settings_.max_memory.value_or(memory_limit()) &&
                          !address_space_left();
    std::shared_ptr<const Learner> copy =
        settings_.threads > 2 && has_room ? learner_.copy_to_save(settings_.threads) : nullptr;
    if (!copy) return take_frozen(write(learner_));
    saving_ = std::async(std::launch::async, [write, copy = std::move(copy)]() mutable {
      return write(*std::exchange(copy, nullptr));
    });
  }

  Provenance provenance() const {
    Provenance provenance;
    if (!state_.points.empty()) provenance.seeds_read.push_back(settings_.validation.seeds);
    return provenance;
  }

  bool checkpoint_due_by_clock() const {
    return settings_.checkpoints && !settings_.checkpoint_every &&
           since_checkpoint_.seconds() >= kCheckpointSeconds;
  }

  bool checkpoint_due() const {
    if (!settings_.checkpoint_every) return checkpoint_due_by_clock();
    return *settings_.checkpoint_every != 0 &&
           totals_.moves >= next_multiple(checkpoint_moves_, *settings_.checkpoint_every);
  }

  // For a checkpoint that is about to be saved.
  Provenance checkpoint_record() {
    state_.seconds = seconds();
    state_.time_goal = budget_.time_goal();
    state_.log_bytes = log_.sync();

    checkpoint_moves_ = totals_.moves;
    since_checkpoint_ = {};
    return {provenance().seeds_read, to_text(state_)};
  }

  RunResult finish(StopReason reason) {
    await_saving();
    const Provenance record = checkpoint_record();
    std::string sha256;
    // A run that stops early may be killed next, and needs its checkpoint first.
    parallel_for(finished_ && settings_.ranks == 1 ? settings_.threads : 1, 2,
                 [&](std::uint64_t task) {
                   if (task == 1) sha256 = learner_.save_model(file("final"), provenance());
                   if (task == 0 && (!finished_ || settings_.final_checkpoint))
                     learner_.save_checkpoint(file("checkpoint"), record);
                 });
    log_.stop(to_text(reason), finished_, sha256);
    state_.seconds = seconds();
    return {.reason = reason,
            .finished = finished_,
            .totals = totals_,
            .state = state_,
            .final_model = file("final"),
            .final_sha256 = sha256,
            .best_model = state_.points.empty() ? fs::path() : file("best"),
            .held_out_error =
                held_out_error_ ? held_out_error_ : learner_.held_out_error(settings_.threads)};
  }

  const RunSettings& settings_;
  Learner& learner_;
  Validator& validator_;
  RunState state_;
  const Stopwatch stopwatch_;
  const double earlier_seconds_ = state_.seconds;
  const RunBudget budget_{settings_, state_};
  ProgressLog log_{settings_.folder, state_.log_bytes};
  bool finished_ = false;
  bool has_trained_ = false;
  bool was_cut_short_ = false;
  std::uint64_t games_before_chunk_ = 0;
  std::optional<double> held_out_error_;  // if it was measured after the last chunk

  // The watcher's thread reads these, so they change only under the mutex.
  std::mutex shown_mutex_;
  TrainingTotals totals_ = learner_.totals();
  std::string detail_;
  std::atomic<bool> training_ = false;

  std::uint64_t checkpoint_moves_ = totals_.moves;
  Stopwatch since_checkpoint_;
  std::future<Frozen> saving_;
  ProgressMeter meter_{"Training", static_cast<std::uint64_t>(kMeterSteps), "", meter_steps()};
  StopWatcher watcher_{settings_, [this] { show_progress(); }};
};

RunState resume(const RunSettings& settings, Learner& learner, Validator& validator) {
  const fs::path checkpoint = settings.folder / ("checkpoint" + learner.file_extension());
  RunState state = parse_run_state(learner.resume(checkpoint), checkpoint.string());
  validator.take_judge_of(state.validation);
  if (!state.points.empty()) {
    require_same_run(settings.folder.string(), Node::table({{"validation", state.validation}}),
                     Node::table({{"validation", validator.description()}}));
  }
  fs::remove(settings.folder / kStopFileName);
  note(fmt::format("Resuming at {} moves", with_commas(learner.totals().moves)));
  return state;
}

}  // namespace

std::string_view to_text(StopReason reason) {
  switch (reason) {
    case StopReason::kMoves: return "the move budget is spent";
    case StopReason::kGames: return "the game budget is spent";
    case StopReason::kWallClock: return "the time is up";
    case StopReason::kPlateau: return "the leads have reached a plateau";
    case StopReason::kStopFile: return "a STOP file was found";
    case StopReason::kInterrupt: return "it was interrupted";
    case StopReason::kMemory: return "the memory limit is near";
  }
  return {};
}

bool holds_checkpoint(const fs::path& folder) { return holds_model(folder, "checkpoint"); }

RunResult run_training(const RunSettings& settings, const MakeLearner& make_learner,
                       const RecordSeeds& record_seeds) {
  check_run_settings(settings);
  if (settings.resume) require_usable_folder(settings);  // before a mistyped folder is created
  const RunFolder folder = training_folder(settings.folder);
  require_usable_folder(settings);
  Validator validator(settings);
  const std::unique_ptr<Learner> learner = make_learner();
  RunState state = settings.resume ? resume(settings, *learner, validator) : RunState();
  state.validation = validator.description();
  if (record_seeds) {
    record_seeds(settings.seeds, "training");
    if (settings.validation.seeds.count != 0) record_seeds(settings.validation.seeds, "validation");
  }
  RunResult result = Run(settings, *learner, validator, std::move(state)).go();
  result.report = folder / kReportName;
  if (holds_page(settings.folder)) folder.own(kReportName);
  write_file(result.report, page_file(training_report(settings.folder)));
  return result;
}

}  // namespace drop7
