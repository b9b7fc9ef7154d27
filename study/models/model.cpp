#include "study/models/model.h"

#include <fmt/format.h>

#include <cmath>

#include "base/text/fields.h"
#include "screen/records/design.h"
#include "study/models/recipe.h"

namespace drop7 {
namespace {

constexpr std::array kStudysOwn = {"out",          "overwrite", "resume", "continue",
                                   "settings",     "format",    "ledger", "no-final-checkpoint",
                                   "no-checkpoint"};

// It is the name of a folder too.
std::string read_model_name(const Node& node, const std::vector<Model>& earlier) {
  constexpr std::size_t kLongest = 100;
  std::string name = read_name(node);
  if (name.size() > kLongest || name.starts_with('.') ||
      name.find_first_of("/\\") != std::string::npos)
    node.fail(fmt::format(
        "a model's name has at most {} characters, no slash, and no dot at its start", kLongest));
  for (const Model& other : earlier) {
    if (same_key(other.entry, name)) node.fail("two models are named " + in_quotes(name));
  }
  return name;
}

Maker read_maker(const Node& table) {
  const Node* train = table.find("train");
  for (const char* key : {"edit", "price"}) {
    if (train != nullptr && table.find(key) != nullptr)
      table.at(key).fail(
          "a model is either trained or edited: make the edit a [[model]] of its own");
  }
  if (train != nullptr) return static_cast<Maker>(train->choice({"tables", "value", "survival"}));
  if (table.find("edit") == nullptr && table.find("price") == nullptr)
    table.fail(R"(a model needs train = "tables", "value" or "survival", or else an edit)");
  if (table.find("from") == nullptr) table.fail("an edit needs 'from', the model to edit");
  return Maker::kEdit;
}

void shrink_budgets(Model& model, std::optional<double> shrink) {
  Node& settings = model.settings;
  if (!shrink || model.maker == Maker::kEdit) return;
  if (const std::uint64_t games = needs_of(model, {}).validation.seeds.count; games != 0)
    settings = with_key(settings, "validate-games", games);
  for (const auto& [key, least] : {std::pair("moves", 4096.0),
                                   {"games", 64},
                                   {"wall-seconds", 1},
                                   {"epochs", 1},
                                   {"validate-every", 1024},
                                   {"quick-every", 1024},
                                   {"validate-games", kLeastShrunkGames}})
    settings = shrunk(settings, key, shrink, least);
  if (model.corpus.kind() == Node::Kind::kNull) return;
  if (const Node* seeds = model.corpus.find("seeds")) {
    const std::uint64_t games = seeds->parsed(parse_seed_range).count;
    model.corpus = with_key(with_key(model.corpus, "seeds", {}), "games", games);
  }
  model.corpus = shrunk(model.corpus, "games", shrink, 256);
}

void add_models(const Node& table, std::optional<double> shrink, std::vector<Model>& models) {
  Model shared{read_model_name(table.at("name"), models)};
  shared.maker = read_maker(table);
  Node settings = table;
  for (const char* key : {"name", "train", "from", "replicates"})
    settings = with_key(settings, key, {});
  if (const Node* corpus = table.find("corpus"); shared.maker == Maker::kSurvival &&
                                                 corpus != nullptr &&
                                                 corpus->kind() == Node::Kind::kTable) {
    require_only_recipe(shared.corpus = *corpus);
    settings = with_key(settings, "corpus", {});
  }
  require_only_recipe(settings);
  std::vector<std::string> keys = {"name", "train", "from", "replicates"};
  std::ranges::copy_if(
      setting_keys(shared.maker), std::back_inserter(keys),
      [](const std::string& key) { return std::ranges::count(kStudysOwn, key) == 0; });
  table.allow_only(keys);

  const Node* from = table.find("from");
  if (from != nullptr && table.find("init-from") != nullptr)
    from->fail("give 'from' or 'init_from', not both");
  const Node* replicates = table.find("replicates");
  if (replicates != nullptr && shared.maker >= Maker::kSurvival)
    replicates->fail("this model would come out the same each time, so it takes no replicates");
  const std::vector parents =
      from != nullptr ? models_named(models, *from) : std::vector<ModelVariant>(1);
  // A setting that takes a list itself varies only by a list of lists.
  const std::vector variants = variants_of(settings, [&](const Node& list) {
    return !takes_list(shared.maker, list.key()) ||
           (!list.items().empty() && list.items()[0].kind() == Node::Kind::kList);
  });

  for (std::size_t number = 0; number < parents.size() * variants.size(); ++number) {
    const ModelVariant& parent = parents[number / variants.size()];
    const Variant& variant = variants[number % variants.size()];
    if (from != nullptr && leaf_of(models[parent.runs.front()].maker) != leaf_of(shared.maker))
      from->fail(in_quotes(models[parent.runs.front()].entry) +
                 " is another kind of model than this one");
    Model model = shared;
    model.settings = variant.table;
    for (const Node& value : parent.values.members())
      model.values.add(value.key() == "from" ? "from" : "from-" + value.key(), value);
    model.values.add_all(variant.values);
    shrink_budgets(model, shrink);
    model.replicates = std::max<std::size_t>(parent.runs.size(), 1);
    if (replicates != nullptr) model.replicates = replicates->integer(1, kMaxArms);
    if (parent.runs.size() > 1 && parent.runs.size() != model.replicates)
      table.at("replicates").fail("a model has as many replicates as the one that it starts from");
    for (; model.replicate < model.replicates; ++model.replicate) {
      if (models.size() == kMaxArms)
        table.fail(fmt::format("a study makes at most {} models, replicates included", kMaxArms));
      if (from != nullptr) model.from = parent.runs[model.replicate % parent.runs.size()];
      model.folder = fs::path("models") / model.entry;
      if (!model.values.members().empty() || model.replicates > 1)
        model.folder /= fmt::format("{}-{}", number + 1, model.replicate + 1);
      models.push_back(model);
    }
  }
}

}  // namespace

std::string leaf_of(Maker maker) {
  return maker == Maker::kTables || maker == Maker::kEdit ? "ntuple" : to_text(maker);
}

std::string Model::name() const {
  const std::string variant = variant_name(entry, values);
  return replicates > 1 ? replicate_name(variant, replicate) : variant;
}

void require_only_recipe(const Node& settings) {
  for (const char* key : kStudysOwn) {
    if (const Node* member = settings.find(key))
      member->fail(in_quotes(key) + " is the study's own to set");
  }
}

std::vector<Model> read_models(const Node* list, std::optional<double> shrink) {
  std::vector<Model> models;
  for (const Node& table : read_tables(list, kMaxArms)) add_models(table, shrink, models);
  return models;
}

std::vector<ModelVariant> models_named(const std::vector<Model>& models, const Node& names) {
  std::vector<ModelVariant> found;
  for (const Node& typed : listed_values(names)) {
    const std::string name(trim(typed.text()));
    const std::size_t before = found.size();
    std::vector<std::string> known;
    for (std::size_t i = 0; i < models.size(); ++i) {
      const Model& model = models[i];
      known.push_back(model.entry);
      const bool is_whole = same_key(model.entry, name);
      if (!is_whole && !same_key(variant_name(model.entry, model.values), name)) continue;
      if (model.replicate == 0) {
        Node& values = found.emplace_back().values;
        if (names.kind() == Node::Kind::kList) values.add(to_lower(names.key()), name);
        if (is_whole) values.add_all(model.values);
      }
      found.back().runs.push_back(i);
    }
    if (found.size() == before)
      names.fail(fmt::format("no earlier [[model]] is named {}{}", in_quotes(name),
                             did_you_mean(name, known)));
  }
  return found;
}

Node with_key(const Node& table, const std::string& key, Node value) {
  Node changed = table;
  int line = table.line();
  if (const Node* old = table.find(key)) {
    changed = table.without(old->key());
    line = old->line();
  }
  if (value.line() == 0) value.set_line(line);
  if (value.kind() != Node::Kind::kNull) changed.add(key, std::move(value));
  return changed;
}

std::vector<Node> listed_values(const Node& value) {
  if (value.kind() != Node::Kind::kList) return {value};
  const std::string key = in_quotes(value.key());
  if (value.items().empty()) value.fail(key + " has no value");
  std::set<std::string> seen;
  for (const Node& item : value.items()) {
    if (!seen.insert(typed_text(item)).second) value.fail(key + " has one value twice");
  }
  return value.items();
}

std::vector<Variant> variants_of(const Node& table,
                                 const std::function<bool(const Node&)>& varies) {
  std::vector<Variant> variants = {{table}};
  std::vector<Node> members = table.members();
  std::ranges::stable_sort(members, {}, &Node::line);
  for (const Node& member : members) {
    std::vector<Variant> options;  // each one's `table` is the member's value
    if (member.kind() == Node::Kind::kTable && same_key(member.key(), "parameters")) {
      options = variants_of(member, [](const Node& /*parameter*/) { return true; });
    } else if (member.kind() == Node::Kind::kList && varies(member)) {
      for (const Node& value : listed_values(member))
        options.push_back({value, Node::table({{to_lower(member.key()).c_str(), value}})});
    } else {
      continue;
    }
    if (variants.size() * options.size() > kMaxArms)
      member.fail(fmt::format("these lists make more than {} combinations", kMaxArms));
    std::vector<Variant> wider;
    for (const Variant& variant : variants) {
      for (const Variant& option : options) {
        wider.push_back({with_key(variant.table, member.key(), option.table), variant.values});
        wider.back().values.add_all(option.values);
      }
    }
    variants = std::move(wider);
  }
  return variants;
}

std::string variant_name(const std::string& name, const Node& values) {
  std::string text = name;
  for (const Node& value : values.members())
    text += fmt::format(" {}={}", value.key(), typed_text(value));
  return std::string(trim(text));
}

Node shrunk(const Node& table, const char* key, std::optional<double> shrink, double least) {
  const Node* typed = table.find(key);
  const std::optional<double> number =
      typed != nullptr ? parse_real(typed_text(*typed)) : std::nullopt;
  if (!shrink || !number || *number <= least || *number > 0x1p62) return table;
  return with_key(table, key, std::llround(std::max(*number / *shrink, least)));
}

}  // namespace drop7
