// From a model's settings to the typed job that makes it. Every function throws UserError, and
// takes the paths in the settings from the folder `home`.
#pragma once

#include "study/models/model.h"
#include "train/run_loop.h"

namespace drop7 {

// The settings that may be raised once a run has begun.
constexpr std::array kBudgets = {"moves", "games", "wall-seconds"};

std::vector<std::string> setting_keys(Maker maker);
// Whether that setting's own value is a list, as `labels` is.
bool takes_list(Maker maker, std::string_view key);

// What a model reads, as far as its settings show.
struct Needs {
  SeedRange seeds{};           // of its games, or its corpus's; none if it learns from files
  bool chooses_seeds = false;  // the settings leave those to the study
  std::optional<std::uint64_t> count{};  // how many the settings ask for
  std::optional<std::uint64_t> moves{};
  ValidationSettings validation{.seeds = {}};
  int move_cap = 0;
};
Needs needs_of(const Model& model, const fs::path& home);

// The settings that were given, with hashes in place of paths: a file may move, and may not change.
Node recipe_of(const Model& model, const fs::path& home);
// The same of a run that has only its log to say how it began. It has the keys of `like`.
Node logged_recipe(Maker maker, const Node& logged, const Node& like);
// With every default, so that two spellings of one recipe are equal.
Node recipe_in_full(Maker maker, const Node& recipe);

struct Making {
  fs::path home;
  fs::path out;
  fs::path from{};     // the file of the model that it starts from
  fs::path corpora{};  // the folder for a corpus
  fs::path ledger{};
  int threads = 1;
  std::string command{};
  // Self-play tables that name no layout get `base`, and not one that follows their budget.
  bool keeps_to_base = false;
  std::optional<double> trial_seconds{};  // see train/training.h
};
// Starts or resumes it. Also throws Interrupted.
RunResult make_model(const Model& model, const Making& making);

}  // namespace drop7
