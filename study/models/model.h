// The models that a study is to make, as its [[model]] tables describe them.
#pragma once

#include "base/text/document.h"
#include "base/text/keys.h"

namespace drop7 {

// The changes that a study makes to the tables of its file. Each keeps the lines of what was typed.

// The table with that key set, or without the key if the value is null.
Node with_key(const Node& table, const std::string& key, Node value);

// The items of a list, or else the value itself. Throws UserError if there is none, or one twice.
std::vector<Node> listed_values(const Node& value);

// A table with one value in the place of each list.
struct Variant {
  Node table;
  Node values = Node::table();  // which those were
};

// Every combination of the lists that `varies` picks, here or in the table `parameters`. The list
// on the last line varies fastest. Throws UserError if there are more than a screen has arms.
std::vector<Variant> variants_of(const Node& table, const std::function<bool(const Node&)>& varies);

// Like "mixed blend=0.5".
std::string variant_name(const std::string& name, const Node& values);

// The table with the number under `key` divided by `shrink`, but not taken below `least`. What is
// no number stays, for its reader to refuse.
Node shrunk(const Node& table, const char* key, std::optional<double> shrink, double least);
constexpr double kLeastShrunkGames = 4;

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
