#include "study/models/workshop.h"

#include <fmt/format.h>

#include <cstdlib>

#include "base/files/sha256.h"
#include "base/runtime/host.h"
#include "base/text/identity.h"
#include "checks/suite.h"
#include "study/models/shelf.h"
#include "train/report.h"
#include "train/training.h"

namespace drop7 {
namespace {

// Calls work(). A complaint gets the line of the setting that it names, or else the model's.
template <class Work>
auto at_line_of(const Model& model, const fs::path& file, Work&& work) {
  return reading(file.string(), [&] {
    try {
      return work();
    } catch (const UserError& error) {
      const std::string complaint = error.what();
      if (complaint.starts_with("line ")) throw;
      const Node* blamed = &model.settings;
      for (const std::string& word : split(complaint, " :,")) {
        const Node* named = word.starts_with("--") ? model.settings.find(word.substr(2)) : nullptr;
        if (named != nullptr && blamed == &model.settings) blamed = named;
      }
      blamed->fail(complaint);
    }
  });
}

// The report is the last file that a run writes.
bool has_met_budget(const fs::path& folder, const Node& recipe) {
  if (!fs::exists(folder / "report.html") || !holds_training_log(folder)) return false;
  const RunHistory log = read_progress_log(folder / kProgressLogName);
  return log.finished && std::ranges::none_of(kBudgets, [&](const char* key) {
           return recipe.find(key) != nullptr && log.settings.find(key) != nullptr &&
                  first_difference(recipe.at(key), log.settings.at(key));
         });
}

// A run whose budget was raised differs from one that had it from the start, so no other study gets
// it.
std::string raise_of(const Model& model) { return "the raised budget of " + model.folder.string(); }
bool was_raised(const RunFolder& folder, const Model& model) {
  const Node* mark = folder.setup_of(raise_of(model));
  return mark != nullptr && mark->boolean();
}

void pass_checks(const Model& model, const fs::path& file) {
  for (const CheckResult& check : run_quick_checks({leaf_of(model.maker) + "-d1", file})) {
    if (!check.passed)
      throw CheckFailure(fmt::format("the model {} fails the check '{}': {}",
                                     in_quotes(model.name()), check.name, check.detail));
  }
}

}  // namespace

ScratchFolder::ScratchFolder() {
  std::string name = fs::temp_directory_path() / "drop7-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) throw_file_error("make", name);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

Workshop::Workshop(std::vector<Model> models, fs::path file, Making place, bool reuses)
    : models_(std::move(models)),
      file_(std::move(file)),
      place_(std::move(place)),
      reuses_(reuses) {
  for (const Model& model : models_) {
    Node recipe = at_line_of(model, file_, [&] { return recipe_of(model, place_.home); });
    if (model.from) recipe.add("from", sha256_of(bytes_of(to_json_line(recipes_[*model.from]))));
    finished_.push_back(finished_model(place_.out / model.folder, recipe));
    recipes_.push_back(std::move(recipe));
  }
}

bool Workshop::has_begun() const {
  return std::ranges::any_of(
      models_, [&](const Model& model) { return holds_trained_work(place_.out / model.folder); });
}

std::vector<RunResult> Workshop::rehearse(const ScratchFolder& scratch, double seconds) const {
  const HostScope quiet({current_host().stop});
  std::vector<RunResult> trials;
  for (const Model& model : models_) {
    const std::size_t i = trials.size();
    if (is_finished(i) || (seconds == 0 && holds_trained_work(folder_of(i)))) {
      trials.emplace_back().final_model.file = trained_model_in(folder_of(i));
      continue;
    }
    Making trial = place_;
    trial.out = scratch.path() / std::to_string(i);
    trial.corpora = trial.out;
    trial.ledger = ":memory:";
    trial.trial_seconds = seconds;
    if (model.from) trial.from = trials[*model.from].final_model.file;
    trials.push_back(at_line_of(model, file_, [&] { return make_model(model, trial); }));
  }
  return trials;
}

void Workshop::hold_to_recipes(RunFolder& folder,
                               const std::function<bool(std::size_t)>& is_played) const {
  const auto part_of = [&](std::size_t i) { return "run " + models_[i].folder.string(); };
  std::vector<bool> is_raised(models_.size());
  for (std::size_t i = 0; i < models_.size(); ++i) {
    if (!holds_trained_work(folder_of(i))) continue;
    const Maker maker = models_[i].maker;
    const Node* kept = folder.setup_of(part_of(i));
    Node was = recipe_in_full(
        maker,
        kept != nullptr
            ? *kept
            : logged_recipe(maker, read_progress_log(folder_of(i) / kProgressLogName).settings,
                            recipes_[i]));
    Node now = recipe_in_full(maker, recipes_[i]);
    for (const char* key : kBudgets) {
      if (is_played(i) || was.find(key) == nullptr || now.find(key) == nullptr ||
          now.at(key).real() < was.at(key).real())
        continue;
      is_raised[i] = is_raised[i] || now.at(key).real() > was.at(key).real();
      was = was.without(key);
      now = now.without(key);
    }
    const std::optional<std::string> change = what_changed(was, now);
    if (!change) continue;
    throw UserError(fmt::format(
        "{} holds a model that began with another recipe{}: {}. Put that back, or move the folder "
        "away to make the model anew",
        folder_of(i).string(), is_played(i) ? ", and games have been played with it" : "",
        change->starts_with("from ") ? "the model that it starts from has changed" : *change));
  }
  for (std::size_t i = 0; i < models_.size(); ++i) {
    if (is_raised[i] || (!holds_trained_work(folder_of(i)) && was_raised(folder, models_[i])))
      folder.hold_to(raise_of(models_[i]), static_cast<bool>(is_raised[i]), /*has_results=*/false);
    folder.hold_to(part_of(i), recipes_[i], /*has_results=*/false);
  }
}

ModelRecord Workshop::train(std::size_t i, const fs::path& from) const {
  const Model& model = models_[i];
  Making making = place_;
  making.out = folder_of(i);
  making.from = from;
  making.corpora = place_.out / "corpora";
  ModelRecord record;
  if (!has_met_budget(making.out, recipes_[i])) {
    note(fmt::format("Model {} of {}, {}: {}", i + 1, models_.size(), model.name(),
                     making.out.string()));
    const RunResult result = make_model(model, making);
    if (result.stopped_by(StopReason::kMemory))
      throw UserError("the run needs more memory to go on");
    if (result.stopped_by(StopReason::kInterrupt))
      throw Interrupted("interrupted; the same command goes on");
    if (!result.finished)
      throw Paused("paused, since " + result.reason + "; the same command goes on");
    if (result.held_out_error)
      note(fmt::format("Its held-out error is {} points", with_commas(*result.held_out_error)));
    record = {"", result.final_model.file.filename(), result.final_model.sha256};
  }
  // A run that was killed as it ended has left its lock, which this clears away.
  const OutputLock lock = lock_folder(making.out);
  if (model.maker == Maker::kEdit) return record;
  const RunHistory log = read_progress_log(making.out / kProgressLogName);
  record = {"", model_to_use(log), log.best_sha256.empty() ? log.final_sha256 : log.best_sha256};
  if (!log.chunks.empty()) record.moves = log.chunks.back().moves;
  if (!log.points.empty()) {
    const ValidationPoint& frozen = log.points[best_point(log.points)];
    record.moves = frozen.moves;
    record.lead = frozen.margin;
    record.lead_error = frozen.standard_error;
  }
  return record;
}

std::vector<ModelRecord> Workshop::make(RunFolder& folder) const {
  std::vector<ModelRecord> records;
  for (const Model& model : models_) {
    const std::size_t i = records.size();
    const fs::path out = folder_of(i);
    const ModelRecord parent = model.from ? records[*model.from] : ModelRecord();
    if (model.from)
      folder.hold_to("the start of " + model.folder.string(), parent.sha256,
                     holds_trained_work(out));
    if (stop_requested()) throw Interrupted("interrupted; the same command goes on");
    folder.own(*model.folder.begin());
    if (model.corpus.kind() != Node::Kind::kNull) folder.own("corpora");

    Shelf shelf(reuses_ ? place_.ledger : ":memory:", recipes_[i], parent.sha256, place_.threads);
    std::optional<ModelRecord> record = finished_[i];
    if (record && sha256_of_file(out / record->file) != record->sha256)
      throw UserError((out / record->file).string() +
                      " is damaged, or is not the model that was made there");
    if (!record && !is_there(out)) record = shelf.copy_to(out);
    const bool is_new = !record;
    if (is_new) {
      record = train(i, model.from ? place_.out / parent.file : fs::path());
      pass_checks(model, out / record->file);
    }
    record->name = model.name();
    record->recipe = recipes_[i];
    record->from = parent.name;
    record->from_sha256 = parent.sha256;
    if (is_new) mark_finished(out, *record);
    if (!finished_[i] && !was_raised(folder, model)) shelf.enter(out);
    record->file = model.folder / record->file;
    records.push_back(*record);
  }
  return records;
}

}  // namespace drop7
