// Checking, making and keeping the models of a study or a sweep.
#pragma once

#include "base/runs/run_folder.h"
#include "screen/records/study_record.h"
#include "study/models/recipe.h"

namespace drop7 {

// A folder among the system's temporary files, which goes with its owner.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(ScratchFolder&&) = delete;
  ~ScratchFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

// Every member throws UserError.
class Workshop {
 public:
  // `place.out` is the study's folder, and complaints name `file`. With `reuses`, a model that any
  // study under the same ledger has finished is copied, and not trained again.
  Workshop(std::vector<Model> models, fs::path file, Making place, bool reuses);

  const std::vector<Model>& models() const { return models_; }
  const std::vector<Node>& recipes() const { return recipes_; }
  bool is_finished(std::size_t model) const { return finished_[model].has_value(); }
  bool has_begun() const;

  // Refuses all that making the models would, so that a mistake shows before hours of training.
  // Returns for each a file that can stand in for it, and with `seconds` of trial, its cost.
  std::vector<RunResult> rehearse(const ScratchFolder& scratch, double seconds = 0) const;

  // A model that has begun keeps its recipe. Its budget may be raised, unless `is_played` says that
  // games depend on it. Any other model may be mended, or added.
  void hold_to_recipes(RunFolder& folder, const std::function<bool(std::size_t)>& is_played) const;

  // In order, and each passes the quick checks. Also throws CheckFailure, Paused and Interrupted.
  std::vector<ModelRecord> make(RunFolder& folder) const;

 private:
  fs::path folder_of(std::size_t model) const { return place_.out / models_[model].folder; }
  ModelRecord train(std::size_t model, const fs::path& from) const;

  std::vector<Model> models_;
  fs::path file_;
  Making place_;
  bool reuses_;
  std::vector<Node> recipes_;
  std::vector<std::optional<ModelRecord>> finished_;
};

}  // namespace drop7
