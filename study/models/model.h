// The models that a study is to make, as its [[model]] tables describe them.
#pragma once

#include "base/text/keys.h"
#include "study/models/variants.h"

namespace drop7 {

enum class Maker { kTables, kValue, kSurvival, kEdit };
inline std::vector<std::string> names_of(Maker /*maker*/) {
  return {"tables", "value", "survival", "edit"};
}
// The leaf that plays such a model, like ntuple.
std::string leaf_of(Maker maker);

// One run of a trainer, or one edit. A [[model]] with lists or replicates stands for several.
struct Model {
  std::string entry;            // the name of its [[model]]
  Node values = Node::table();  // what the lists there gave it
  std::size_t replicate = 0;
  std::size_t replicates = 1;
  fs::path folder{};  // within the study's
  Maker maker = Maker::kTables;
  Node settings = Node::table();      // of its job, as they were typed
  Node corpus{};                      // likewise, if the study plays a survival network's corpus
  std::optional<std::size_t> from{};  // the earlier model that it starts from
  std::optional<SeedRange> seeds{};   // if the study chose them

  // Like "rate alpha=0.5 #2".
  std::string name() const;
};

// All of these throw UserError, naming the line.

// `list` may be null. Every budget is divided by `shrink`.
std::vector<Model> read_models(const Node* list, std::optional<double> shrink);

// Refuses the settings that say where and how a run is kept.
void require_only_recipe(const Node& settings);

// A model with all of its replicates.
struct ModelVariant {
  std::vector<std::size_t> runs{};  // their places among the models
  Node values = Node::table();      // what sets it apart from the others that were named with it
};
// Those that a name or a list of names stands for.
std::vector<ModelVariant> models_named(const std::vector<Model>& models, const Node& names);

}  // namespace drop7
