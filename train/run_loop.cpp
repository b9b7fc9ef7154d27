#include "train/run_loop.h"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <mutex>
#include <utility>

#include "base/runtime/machine.h"
#include "base/runtime/progress.h"
#include "base/text/text.h"
#include "drop7/error.h"
#include "train/progress_log.h"
#include "train/run_budget.h"

namespace drop7 {
namespace {

constexpr std::uint64_t kMovesPerHeldOutError = 1 << 22;
constexpr double kMeterSteps = 1e6;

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
  Run(const TrainingJob& job, Learner& learner, Validator& validator, RunState state)
      : job_(job), learner_(learner), validator_(validator), state_(std::move(state)) {}

  RunResult go(const Node& settings) {
    state_.validation = validator_.description();
    log_.start(job_, settings, state_.validation, totals_.moves);
    if (!state_.points.empty() && state_.best_sha256.empty())
      take_frozen({totals_.moves, learner_.save(file("best"), validated_on())});
    std::optional<StopReason> reason = validate_start();
    while (!reason && !(reason = settle())) train_chunk();
    return finish(*reason);
  }

 private:
  double seconds() const { return earlier_seconds_ + stopwatch_.seconds(); }
  fs::path file(const std::string& stem) const {
    return job_.out / (stem + learner_.file_extension());
  }

  // Does what is due between two chunks, and says why the run must end, if it must.
  std::optional<StopReason> settle() {
    const ValidationSettings& validation = job_.validation;
    if (saving_.valid() && saving_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
      await_saving();
    // However short the time, a run takes its first step.
    const auto goal = totals_.moves == 0 ? std::nullopt : budget_.goal_reached(totals_, seconds());
    if (goal && std::exchange(has_trained_, false)) learner_.conclude(job_.threads);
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
    if (checkpoint_due()) save(/*is_best=*/false);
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
         .until_games = job_.games.value_or(UINT64_MAX),
         .threads = job_.threads,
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
      record.held_out_error = learner_.held_out_error(job_.threads);
    held_out_error_ = record.held_out_error;
    log_.figures("chunk", "training", to_node(record));
    if (const std::uint64_t every = job_.validation.quick_every;
        every != 0 && record.moves >= next_multiple(before.moves, every)) {
      if (const auto mean =
              validator_.quick_mean(learner_.leaf(), [&] { return watcher_.seen().has_value(); })) {
        log_.figures("quick", "quick", Node::table({{"moves", record.moves}, {"mean", *mean}}));
        note(fmt::format("At {} moves, one ply: raw mean {} in {}", with_commas(record.moves),
                         with_commas(*mean), counted(job_.validation.seeds.count, "game")));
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
    const ValidationSettings& validation = job_.validation;
    if (validation.seeds.count == 0) return false;
    const std::uint64_t last = state_.points.empty() ? 0 : state_.points.back().moves;
    if (at_goal) return state_.points.empty() || totals_.moves > last;
    return validation.every_moves != 0 &&
           totals_.moves >= next_multiple(last, validation.every_moves);
  }

  // Point 0 measures the model that the run starts from. It is only logged, so it can neither be
  // frozen nor count toward a plateau, and its time is no part of the budget.
  std::optional<StopReason> validate_start() {
    if (job_.init_from.empty() || job_.validation.seeds.count == 0 || totals_.moves != 0)
      return std::nullopt;
    const auto point =
        validator_.measure(learner_.leaf(), 0, [&] { return watcher_.seen().has_value(); });
    stopwatch_ = since_checkpoint_ = {};
    if (!point) return watcher_.look().value_or(StopReason::kInterrupt);
    log_.figures("validation", "validation", to_node(*point));
    note(fmt::format("Point 0, before any training: raw mean {}, {}", with_commas(point->mean),
                     lead_text(*point, job_.validation)));
    return std::nullopt;
  }

  // False if it was stopped; the point is then still due when the run resumes.
  bool validate() {
    const auto point = validator_.measure(learner_.leaf(), totals_.moves, [&] {
      return watcher_.seen() || budget_.must_pause(seconds());
    });
    if (!point) return false;
    state_.points.push_back(*point);
    log_.figures("validation", "validation", to_node(*point));
    const bool best = best_point(state_.points) + 1 == state_.points.size();
    note(fmt::format("Point {} at {} moves: raw mean {}, {}{}", state_.points.size(),
                     with_commas(point->moves), with_commas(point->mean),
                     lead_text(*point, job_.validation), best ? ", the greatest so far" : ""));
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
    log_.write("frozen", Node::table({{"moves", frozen.moves}, {"sha256", frozen.sha256}}));
  }

  void await_saving() {
    if (saving_.valid()) take_frozen(saving_.get());
  }

  // With many threads waiting, and memory to spare, a copy is saved while they go on.
  void save(bool is_best) {
    await_saving();
    if (is_best) state_.best_sha256.clear();
    const auto write = [is_best, checkpoint = file("checkpoint"), best = file("best"),
                        envelope = job_.no_checkpoint ? "" : next_envelope(),
                        seeds = validated_on()](const Learner& learner) {
      // The checkpoint comes first, so that no crash leaves one that disagrees with the frozen
      // file.
      if (!envelope.empty()) learner.save(checkpoint, seeds, envelope);
      return Frozen{learner.totals().moves, is_best ? learner.save(best, seeds) : ""};
    };
    const bool has_room =
        3 * resident_memory() < job_.max_memory.value_or(memory_limit()) && !address_space_left();
    std::shared_ptr<const Learner> copy =
        job_.threads > 2 && has_room ? learner_.copy_to_save(job_.threads) : nullptr;
    if (!copy) return take_frozen(write(learner_));
    saving_ = std::async(std::launch::async, [write, copy = std::move(copy)]() mutable {
      return write(*std::exchange(copy, nullptr));
    });
  }

  std::vector<SeedRange> validated_on() const {
    return state_.points.empty() ? std::vector<SeedRange>() : std::vector{job_.validation.seeds};
  }

  // The wait is as long as the run has lasted, from one minute to ten.
  bool checkpoint_due_by_clock() const {
    return !job_.checkpoint_moves() &&
           since_checkpoint_.seconds() >= std::clamp(state_.seconds, 60.0, 600.0);
  }

  bool checkpoint_due() const {
    const std::uint64_t every = job_.checkpoint_moves().value_or(0);
    return checkpoint_due_by_clock() ||
           (every != 0 && totals_.moves >= next_multiple(checkpoint_moves_, every));
  }

  // For a checkpoint that is about to be saved.
  std::string next_envelope() {
    state_.seconds = seconds();
    state_.time_goal = budget_.time_goal();
    state_.log_bytes = log_.sync();
    checkpoint_moves_ = totals_.moves;
    since_checkpoint_ = {};
    return make_envelope(state_, learner_);
  }

  // If the disk fills or the run is killed, the file that was written first is the one that
  // matters: a finished run's model, and a stopped run's checkpoint.
  RunResult finish(StopReason reason) {
    await_saving();
    const bool wants_checkpoint = !finished_ || !(job_.no_checkpoint || job_.no_final_checkpoint);
    const std::string envelope = wants_checkpoint ? next_envelope() : "";
    const auto save_checkpoint = [&] {
      learner_.save(file("checkpoint"), validated_on(), envelope);
    };
    if (!finished_) save_checkpoint();
    SavedModel model{file("final"), {}};
    try {
      model.sha256 = learner_.save(model.file, validated_on());
    } catch (const UserError&) {
      // Someone else's file may have the name. The run can then write its model at a resume.
      if (finished_ && wants_checkpoint && is_there(model.file)) save_checkpoint();
      throw;
    }
    log_.write("stop", Node::table({{"reason", to_text(reason)},
                                    {"finished", finished_},
                                    {"sha256", model.sha256}}));
    log_.sync();
    if (finished_ && wants_checkpoint) {
      reading("the run has finished, and its model is " + model.file.string() +
                  ", but its last checkpoint is lost",
              save_checkpoint);
    }
    return {.reason = to_text(reason),
            .finished = finished_,
            .totals = totals_,
            .seconds = seconds(),
            .points = state_.points,
            .final_model = model,
            .best_model = {state_.points.empty() ? fs::path() : file("best"), state_.best_sha256},
            .held_out_error =
                held_out_error_ ? held_out_error_ : learner_.held_out_error(job_.threads)};
  }

  const TrainingJob& job_;
  Learner& learner_;
  Validator& validator_;
  RunState state_;
  Stopwatch stopwatch_;
  const double earlier_seconds_ = state_.seconds;
  const RunBudget budget_{job_, state_};
  ProgressLog log_{job_.out, state_.log_bytes};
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
  StopWatcher watcher_{job_, [this] { show_progress(); }};
};

}  // namespace

std::vector<std::string> names_of(StopReason /*reason*/) {
  return {"the move budget is spent",         "the game budget is spent", "the time is up",
          "the leads have reached a plateau", "a STOP file was found",    "it was interrupted",
          "the memory limit is near"};
}

Node to_node(const RunResult& result) {
  const auto with_model = [](Node node, const SavedModel& model) {
    node.add("file", model.file.string());
    node.add("sha256", model.sha256);
    return node;
  };
  Node root = Node::table({{"finished", result.finished},
                           {"reason", result.reason},
                           {"moves", result.totals.moves},
                           {"games", result.totals.games},
                           {"seconds", result.seconds},
                           {"report", result.report.string()},
                           {"final", with_model(Node::table(), result.final_model)}});
  if (result.held_out_error) root.add("held_out_error", result.held_out_error);
  if (result.points.empty()) return root;
  Node& best = root.add(
      "best", with_model(to_node(result.points[best_point(result.points)]), result.best_model));
  best.add("games", result.validation.seeds.count);
  best.add("scores", result.validation.luck ? "adjusted" : "raw");
  return root;
}

RunResult run_loop(const TrainingJob& job, const Node& settings, Learner& learner,
                   Validator& validator, RunState state) {
  return Run(job, learner, validator, std::move(state)).go(settings);
}

}  // namespace drop7
