#include "train/training.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/files/file.h"
#include "base/files/sha256.h"
#include "base/runtime/host.h"
#include "base/runtime/machine.h"
#include "base/runtime/progress.h"
#include "base/text/identity.h"
#include "base/text/text.h"
#include "play/ledger/ledger.h"
#include "search/model_file.h"
#include "search/named/names.h"
#include "train/report.h"
#include "train/run_budget.h"

namespace drop7 {
namespace {

constexpr int kSettingsVersion = 1;
constexpr const char* kReportName = "report.html";

// Empty if the folder has no such model.
fs::path model_in(const fs::path& folder, const std::string& stem) {
  for (const char* ending : {".d7t", ".d7n"}) {
    if (std::error_code unreadable; fs::exists(folder / (stem + ending), unreadable))
      return folder / (stem + ending);
  }
  return {};
}

bool holds_log(const fs::path& folder) {
  const fs::path log = folder / kProgressLogName;
  std::error_code unreadable;
  return fs::exists(log, unreadable) && InputFile(log).starts_with(R"({"event": "start")");
}

// `drop7 report` may write a run's page at any time, and the run may replace such a page.
bool holds_page(const fs::path& folder) {
  const std::string blank = page_file({});
  return fs::is_regular_file(folder / kReportName) &&
         InputFile(folder / kReportName).starts_with(blank.substr(0, blank.find("script-src")));
}

RunHistory inherit_run(const TrainingJob& job, Fields& fields, const fs::path& folder) {
  RunHistory log = read_progress_log(folder / kProgressLogName);
  if (!log.subject.starts_with(job.subject))
    throw UserError(fmt::format("{} holds another kind of run: {}", folder.string(), log.subject));
  reading((folder / kProgressLogName).string(),
          [&] { fields.inherit(log.settings, Fields::Source::kRecord); });
  return log;
}

// What a checkpoint keeps. It has no paths, since it may be published.
Node fixed_settings(const Fields& fields) {
  Node settings = fields.record();
  for (const Field& field : fields.rows()) {
    if (field.at_resume != AtResume::kFixed || field.type == FieldType::kPath)
      settings = settings.without(field.key());
  }
  return settings;
}

// What the log keeps: the fields that have a value, and the flags that are on.
Node logged_settings(const Fields& fields) {
  Node settings = Node::table();
  for (const Node all = fields.record(); const Node& setting : all.members()) {
    if (!is_nothing(setting)) settings.add(setting.key(), setting);
  }
  return settings;
}

}  // namespace

Node inherit_file(Fields& fields, const fs::path& file) {
  const std::string text = read_text_file(file, kLargestTypedFile);
  return reading(file.string(), [&] {
    const Node root = parse_toml(text);
    root.require_version(kSettingsVersion);
    if (const Node* nested = root.find("settings")) nested->fail("it cannot name further settings");
    Node settings = root;
    for (const char* key : {"version", "format"}) {
      if (const Node* member = root.find(key)) settings = settings.without(member->key());
    }
    fields.inherit(settings, Fields::Source::kUsersFile, file.parent_path());
    return root.find("format") != nullptr ? root.at("format") : Node();
  });
}

fs::path trained_model_in(const fs::path& folder) {
  for (const char* stem : {"best", "final", "checkpoint"}) {
    if (fs::path file = model_in(folder, stem); !file.empty()) return file;
  }
  return {};
}

bool holds_trained_work(const fs::path& folder) { return !trained_model_in(folder).empty(); }

std::optional<RunHistory> inherit_settings(TrainingJob& job, Fields& fields) {
  if (fs::is_directory(job.settings)) {
    inherit_run(job, fields, job.settings);
  } else if (!job.settings.empty()) {
    inherit_file(fields, job.settings);
  }
  if (job.out.empty()) throw UserError("--out is required");
  const bool has_log = holds_log(job.out);
  if (job.continues) job.resume = has_log || holds_trained_work(job.out);
  if (job.resume && !has_log && !holds_trained_work(job.out))
    throw UserError(job.out.string() + " holds no run to resume");
  return job.resume && has_log ? std::optional(inherit_run(job, fields, job.out)) : std::nullopt;
}

void Training::open() {
  log_ = inherit_settings(job_, fields_);
  if (job_.resume) lock_folder();
  if (const fs::path file = model_in(job_.out, "checkpoint"); job_.resume && !file.empty()) {
    checkpoint_ = read_checkpoint(file);
    reading(file.string(),
            [&] { fields_.inherit(checkpoint_->run.settings, Fields::Source::kRecord); });
  }
  fields_.check();
  if (job_.wall_seconds == 0) job_.wall_seconds.reset();
}

void Training::lock_folder() {
  std::vector<std::string> files = {std::string(kProgressLogName), "reference.json"};
  if (!holds_page(job_.out)) files.emplace_back(kReportName);
  for (const std::string stem : {"final", "best", "checkpoint"})
    files.insert(files.end(), {stem + ".d7t", stem + ".d7n"});
  folder_.emplace(job_.out, "training", files,
                  !model_in(job_.out, "checkpoint").empty() || holds_log(job_.out));
}

fs::path Training::start() const {
  if (checkpoint_) return checkpoint_->file;
  if (job_.init_from != kBest) return model_file(job_.init_from);
  if (fs::exists(kBest))
    throw UserError(
        "--init-from best is ambiguous here: write ./best for that file or folder, or start from "
        "another folder for the built-in network");
  return kBest;
}

void Training::refuse(const char* key, const char* reason) const {
  if (!checkpoint_ && fields_.is_given(key)) throw UserError(fmt::format("--{}: {}", key, reason));
}

void Training::require_same_run(const Learner& learner) const {
  const std::string holder = job_.out.string();
  fields_.require_same(holder, checkpoint_->run.settings);
  if (log_ && !log_->settings.members().empty()) {
    Node logged = log_->settings;
    if (logged.find("init-from") == nullptr) logged.add("init-from", {});
    fields_.require_same(holder, logged);
  }
  drop7::require_same_run(holder, checkpoint_->run.sources, learner.sources());
  // Without checkpoints on the way, the frozen model can be newer than the last one.
  const fs::path best = model_in(job_.out, "best");
  const std::string& frozen = checkpoint_->run.best_sha256;
  if (!best.empty() && !frozen.empty() && !job_.no_checkpoint && sha256_of_file(best) != frozen) {
    throw UserError(best.string() +
                    " is damaged, or is not the model that the run froze: put that one back, or "
                    "begin a new run with --init-from");
  }
}

// A budget that is raised while another is spent would have no effect.
void Training::require_more_to_do(const TrainingTotals& totals) const {
  const std::map<std::string, bool> is_spent = {
      {"moves", totals.moves >= job_.moves.value_or(UINT64_MAX)},
      {"games", totals.games >= job_.games.value_or(UINT64_MAX)},
      {"epochs", totals.moves >= job_.epoch_moves.value_or(UINT64_MAX)},
      {"wall-seconds", false}};
  const auto is_given = [&](const std::string& key) {
    return fields_.has(key) && fields_.is_on(key);
  };
  for (const auto& [spent, is_it] : is_spent) {
    for (const auto& [raised, is_too] : is_spent) {
      if (!is_it || is_too || is_given(spent) || !is_given(raised) || job_.continues) continue;
      throw UserError(fmt::format(
          "--{} would have no effect, since the run has spent its --{}: raise that too, or give "
          "--{} none",
          raised, spent, spent));
    }
  }
}

// A run that wrote its model but not its last checkpoint has nothing left to do.
std::optional<RunResult> Training::finished_before(const Learner& learner) const {
  if (!log_ || !log_->finished || log_->chunks.empty() || model_in(job_.out, "final").empty() ||
      (checkpoint_ && !job_.continues) ||
      first_difference(log_->settings, logged_settings(fields_)))
    return std::nullopt;
  const ChunkRecord& last = log_->chunks.back();
  if (learner.totals().moves >= last.moves) return std::nullopt;
  return RunResult{.reason = log_->stop_reason,
                   .finished = true,
                   .totals = {last.moves, last.games},
                   .seconds = last.seconds,
                   .points = log_->points,
                   .final_model = {model_in(job_.out, "final"), log_->final_sha256},
                   .best_model = {model_in(job_.out, "best"), log_->best_sha256},
                   .held_out_error = last.held_out_error};
}

RunResult Training::run(const std::function<std::unique_ptr<Learner>()>& make_learner) {
  settle_training(job_, fields_);
  if (!folder_ && !job_.trial_seconds) lock_folder();
  if (!job_.resume && holds_trained_work(job_.out)) {
    throw UserError(
        fmt::format("{} already holds a run: {}choose another --out", job_.out.string(),
                    model_in(job_.out, "checkpoint").empty() ? "" : "add --resume, or "));
  }
  Validator validator(job_);
  const std::unique_ptr<Learner> learner = make_learner();
  RunState state;
  if (checkpoint_) {
    require_same_run(*learner);
    state = checkpoint_->run;
    validator.go_on_from(state);
    MemorySource bytes(bytes_of(checkpoint_->learner_state), checkpoint_->file.string());
    learner->resume(bytes);
    bytes.require_end();
    std::string().swap(checkpoint_->learner_state);
    require_more_to_do(learner->totals());
  }
  std::optional<RunResult> result = finished_before(*learner);
  if (!result && !checkpoint_ && holds_trained_work(job_.out)) {
    throw UserError(job_.out.string() +
                    " holds a model, but no checkpoint to go on from: begin a new run with "
                    "--init-from and another --out");
  }
  if (job_.trial_seconds) return run_trial(job_, *learner);

  if (!result) {
    begin_work();
    const std::string purpose = job_.subject + " in " + job_.out.string();
    for (const SeedRange& seeds : job_.training_seeds())
      record_read_once(job_.ledger, seeds, "training", purpose);
    if (job_.validation.seeds.count != 0)
      record_read_once(job_.ledger, job_.validation.seeds, "validation", purpose);
    if (job_.resume) {
      fs::remove(job_.out / kStopFileName);
      note(checkpoint_ ? fmt::format("Resuming at {} moves", with_commas(learner->totals().moves))
                       : "The run has no checkpoint yet, so it starts again with its settings");
    }
    state.settings = fixed_settings(fields_);
    result = run_loop(job_, logged_settings(fields_), *learner, validator, std::move(state));
  }
  result->validation = job_.validation;
  result->report = job_.out / kReportName;
  if (holds_page(job_.out)) folder_->own(kReportName);
  write_file(result->report, page_file(training_report(job_.out)));
  return *result;
}

namespace {

// Tables meet new patterns ever more rarely. Their size is taken to grow as moves^k, where k starts
// at what the trial shows and shrinks by this factor each time that the moves double.
constexpr double kSlowing = 0.93;
// As multiples of what a model's file grows by.
constexpr double kMemoryPerByte = 2.5;
constexpr double kCheckpointPerByte = 2.5;

double growth_over(double doublings, double exponent) {
  return std::exp2(exponent * (1 - std::pow(kSlowing, doublings)) / (1 - kSlowing));
}

}  // namespace

RunResult run_trial(const TrainingJob& job, Learner& learner) {
  prepare_output_folder(job.out);
  RunResult result;
  const fs::path& file = result.final_model.file = job.out / ("final" + learner.file_extension());
  const auto saved_bytes = [&] {
    learner.save(file);
    return static_cast<double>(fs::file_size(file));
  };
  const auto train_for = [&](double seconds) {
    const Stopwatch stopwatch;
    learner.train({.until_moves = job.most_moves().value_or(UINT64_MAX),
                   .until_games = job.games.value_or(UINT64_MAX),
                   .threads = job.threads,
                   .should_stop = [&] { return stop_requested() || stopwatch.seconds() > seconds; },
                   .share_spent = [](std::uint64_t /*moves*/) { return 0.0; }});
    if (stop_requested()) throw Interrupted("interrupted in the dry run");
    result.totals = learner.totals();
    result.seconds += stopwatch.seconds();
    return static_cast<double>(result.totals.moves);
  };
  const double seconds = job.trial_seconds.value_or(0);
  if (seconds == 0) {
    saved_bytes();
    return result;
  }

  const double early_moves = train_for(seconds / 4);
  const double early_bytes = saved_bytes();
  const double moves = train_for(seconds * 3 / 4);
  const double bytes = saved_bytes();
  const double share = RunBudget(job, {}).progress(result.totals, result.seconds);
  const double exponent = moves > early_moves && early_moves > 0
                              ? std::log(bytes / early_bytes) / std::log(moves / early_moves)
                              : 0;
  const double last_bytes = bytes * growth_over(-std::log2(share), std::clamp(exponent, 0.0, 1.0));
  const double models = job.validation.seeds.count == 0 ? 1 : 2;
  result.cost = {result.seconds / share,
                 static_cast<double>(resident_memory()) + kMemoryPerByte * (last_bytes - bytes),
                 (models + kCheckpointPerByte) * last_bytes, last_bytes};
  return result;
}

}  // namespace drop7
