#include "study/study.h"

#include <fmt/format.h>

#include "base/files/file.h"
#include "base/text/fields.h"
#include "search/fair/weights.h"
#include "search/named/names.h"
#include "search/spelling.h"

namespace drop7 {
namespace {

// Each model that the arm names, with each of the variants.
std::vector<Study::Player> players_of(const std::vector<Variant>& variants,
                                      const std::vector<ModelVariant>& models) {
  std::vector<Study::Player> players;
  for (const ModelVariant& model : models) {
    for (const Variant& variant : variants) {
      players.push_back({variant.table, model.values, model.runs});
      players.back().values.add_all(variant.values);
    }
  }
  return players;
}

// The place of the choice that `choose_on` asks for. It is new, unless that names an earlier arm.
std::size_t add_choice(const Node& table, const std::string& name, Study& study) {
  const Node& typed = table.at("choose_on");
  ArmChoice choice{name};
  if (typed.kind() != Node::Kind::kText || parse_real(typed.text())) {
    choice.seeds.count = shrunk(table, "choose_on", study.shrink, kLeastShrunkGames)
                             .at("choose_on")
                             .integer(2, kMaxScreenGames);
  } else if (same_key(trim(typed.text()), "validation")) {
    choice.by = ChosenBy::kValidation;
  } else {
    const auto earlier = std::ranges::find(study.choices, trim(typed.text()), &ArmChoice::name);
    if (earlier == study.choices.end())
      typed.fail(
          R"('choose_on' is a number of games, "validation", or the name of an earlier arm that is chosen)");
    return earlier - study.choices.begin();
  }
  study.choices.push_back(std::move(choice));
  return study.choices.size() - 1;
}

void require_playable(const Study::Player& player, const Study& study) {
  if (player.runs.empty()) return;
  const Model& model = study.models[player.runs.front()];
  const Node& policy = player.table.at("policy");
  const std::string name = usual_spelling(policy.parsed(parse_policy).policy);
  const std::optional<LeafFamily> family = parse_name(name).family;
  if (const std::string leaf = leaf_of(model.maker); family && family->name != leaf)
    policy.fail(fmt::format("{} cannot play the model {}, which needs a policy like {}-d3s7", name,
                            in_quotes(model.entry), leaf));
}

void add_arms(const Node& table, Study& study) {
  std::vector<std::string> keys = arm_keys();
  keys.insert(keys.end(), {"model", "choose_on"});
  table.allow_only(keys);
  const Node* named = table.find("model");
  if (named != nullptr && table.find("weights") != nullptr)
    named->fail("give 'model' or 'weights', not both");
  const std::vector models =
      named != nullptr ? models_named(study.models, *named) : std::vector<ModelVariant>(1);
  const Node own = shrunk(with_key(with_key(table, "model", {}), "choose_on", {}), "games",
                          study.shrink, kLeastShrunkGames);
  const std::vector variants = variants_of(own, [](const Node& list) {
    return std::ranges::any_of(std::array{"policy", "weights", "blend", "effort"},
                               [&](const char* key) { return same_key(list.key(), key); });
  });
  const std::vector players = players_of(variants, models);
  for (const Study::Player& player : players) require_playable(player, study);
  const Node& source = table.at(table.find("name") != nullptr ? "name" : "policy");
  const std::string entry =
      source.kind() == Node::Kind::kList && table.find("name") == nullptr ? "" : read_name(source);

  const Node* choose_on = table.find("choose_on");
  if (choose_on == nullptr) {
    for (const Study::Player& player : players) {
      const std::string name = entry.empty() ? variant_name(player.table.at("policy").text(),
                                                            with_key(player.values, "policy", {}))
                                             : variant_name(entry, player.values);
      study.arms.push_back({entry, name, player.values, {player}});
    }
    return;
  }
  if (entry.empty()) choose_on->fail("an arm that is chosen needs a name");
  const std::size_t place = add_choice(table, entry, study);
  ArmChoice& choice = study.choices[place];
  // Validation tells only models apart, so any other list still makes an arm for each value.
  const bool by_games = choice.by == ChosenBy::kGames;
  for (const Variant& variant : by_games ? std::vector<Variant>(1, {own}) : variants) {
    const Study::Arm& arm = study.arms.emplace_back(Study::Arm{
        entry, variant_name(entry, variant.values), variant.values,
        players_of(by_games ? variants : std::vector<Variant>(1, {variant.table}), models), place});
    std::ranges::copy(arm.names(), std::back_inserter(choice.arms));
  }
  const std::vector<Study::Player>& rivals = study.arms.back().rivals;
  if (rivals.size() < 2)
    choose_on->fail(fmt::format("there is nothing to choose from: give the arm a list of {}",
                                by_games ? "values" : "models"));
  std::vector<Rival> listed;
  for (const Study::Player& rival : rivals) {
    if (rival.runs.size() != rivals.front().runs.size())
      choose_on->fail("the models to choose from must have the same number of replicates");
    listed.push_back({variant_name("", rival.values), rival.values});
  }
  if (choice.rivals.empty()) choice.rivals = listed;
  if (!std::ranges::equal(listed, choice.rivals, {}, &Rival::name, &Rival::name))
    choose_on->fail("to share a choice, an arm needs the same lists as " + in_quotes(choice.name));
}

// A shrunk study must not spend the block that the whole one will play.
Node with_shrunk_block(Node root, std::optional<double> shrink) {
  if (const Node* seeds = root.find("seeds");
      shrink && seeds != nullptr && root.find("games") == nullptr) {
    const std::uint64_t games = seeds->parsed(parse_seed_range).count;
    root = with_key(with_key(root, "seeds", {}), "games", games);
  }
  return shrunk(root, "games", shrink, kLeastShrunkGames);
}

// Adds an arm for each replicate of the player.
void add_tables(const Study::Player& player, const std::string& name,
                const std::vector<fs::path>& files, Node& arms) {
  const std::size_t count = std::max<std::size_t>(player.runs.size(), 1);
  for (std::size_t i = 0; i < count; ++i) {
    Node own_name = count > 1 ? replicate_name(name, i) : name;
    if (player.table.find("name") == nullptr) own_name.set_line(player.table.at("policy").line());
    Node table = with_key(player.table, "name", own_name);
    if (!player.runs.empty()) table = with_key(table, "weights", files.at(player.runs[i]).string());
    arms.push(table);
  }
}

Experiment experiment_of(const Study& study, const Node& root) {
  Experiment experiment =
      reading(study.file.string(), [&] { return read_experiment(root, study.file); });
  experiment.text = study.text;
  experiment.tuned_on = study.tuned_on;
  return experiment;
}

}  // namespace

std::vector<std::string> Study::Arm::names() const {
  const std::size_t replicates = rivals.front().runs.size();
  std::vector<std::string> all(std::max<std::size_t>(replicates, 1), name);
  for (std::size_t i = 0; replicates > 1 && i < replicates; ++i) all[i] = replicate_name(name, i);
  return all;
}

const Study::Arm& Study::arm_of(std::size_t choice) const {
  return *std::ranges::find(arms, std::optional(choice), &Arm::choice);
}

Experiment Study::screen(const std::vector<fs::path>& files,
                         const std::optional<StudyRecord>& record) const {
  Node tables = Node::list();
  for (const Arm& arm : arms) {
    const ArmChoice* choice = record && arm.choice ? &record->choices.at(*arm.choice) : nullptr;
    add_tables(arm.rivals.at(choice != nullptr ? &choice->winner() - choice->rivals.data() : 0),
               arm.name, files, tables);
  }
  Experiment experiment = experiment_of(*this, with_key(root, "arm", tables));
  experiment.study = record;
  for (std::size_t i = 0; record && i < choices.size(); ++i)
    experiment.tuned_on.push_back(record->choices.at(i).seeds);
  return experiment;
}

Node Study::cohort_document(std::size_t choice, const std::vector<fs::path>& files) const {
  Node top = Node::table(
      {{"name", "Choosing " + choices[choice].name}, {"seeds", to_text(choices[choice].seeds)}});
  for (const char* key :
       {"move_cap", "luck", "decide_by", "judge", "judge_weights", "judge_depth", "beta"}) {
    if (const Node* value = root.find(key)) top.add(key, *value);
  }
  Node tables = Node::list();
  for (Player rival : arm_of(choice).rivals) {
    rival.table = with_key(rival.table, "games", {});
    add_tables(rival, variant_name("", rival.values), files, tables);
  }
  return with_key(top, "arm", tables);
}

Experiment Study::cohort(std::size_t choice, const std::vector<fs::path>& files) const {
  return experiment_of(*this, cohort_document(choice, files));
}

Study parse_study(std::string_view text, const fs::path& file, std::optional<double> shrink) {
  Study study{file, std::string(text), shrink};
  reading(file.string(), [&] {
    const Node root = parse_toml(text);
    root.require_version(kExperimentVersion);
    std::vector<std::string> keys = experiment_keys();
    keys.emplace_back("model");
    root.allow_only(keys);
    study.models = read_models(root.find("model"), shrink);
    if (root.find("arm") == nullptr) throw UserError("a screen needs at least one [[arm]]");
    for (const Node& table : read_tables(root.find("arm"), kMaxArms)) add_arms(table, study);
    study.root =
        for_single_arms(with_shrunk_block(with_key(root, "model", {}), shrink), study.arms);
    study.tuned_on = tuned_seeds_in(text);
  });
  // Reading them now refuses a mistake anywhere in the file before a model is so much as tried.
  const std::vector<fs::path> unmade(study.models.size(), "unmade");
  if (study.has_steps()) study.screen(unmade);
  for (std::size_t i = 0; i < study.choices.size(); ++i) {
    if (study.choices[i].by == ChosenBy::kGames) study.cohort(i, unmade);
  }
  return study;
}

Study read_study(const fs::path& file, std::optional<double> shrink) {
  std::string saved = read_file(file, kLargestTypedFile);
  Study study = parse_study(clean_text(saved, file.string()), file, shrink);
  study.text = std::move(saved);
  return study;
}

namespace {

// An arm that a typed name stands for.
struct Named {
  std::string name;
  Node values = Node::table();    // what its lists gave it
  Node settings = Node::table();  // those, and its single values
};
using NamedArms = std::vector<Named>;

Named named_arm(const Study::Arm& arm) {
  const Study::Player& player = arm.rivals.front();
  Node settings = player.table;
  if (const Node* parameters = player.table.find("parameters")) settings.add_all(*parameters);
  for (const Node& chosen : player.values.members())
    settings = with_key(settings, chosen.key(), {});
  for (const Node& value : arm.values.members()) settings = with_key(settings, value.key(), value);
  return {arm.name, arm.values, settings};
}

// A name that is no arm's stands for itself, and is refused later.
NamedArms family_named(const std::string& typed, const std::vector<Study::Arm>& arms) {
  NamedArms family;
  for (const Study::Arm& arm : arms) {
    if (arm.name == typed) return {named_arm(arm)};
    if (to_lower(arm.entry) == to_lower(trim(typed))) family.push_back(named_arm(arm));
  }
  const bool has_lists =
      std::ranges::any_of(family, [](const Named& arm) { return !arm.values.members().empty(); });
  if (family.size() != 1 && !has_lists) family.assign(1, {typed});
  return family;
}

bool has_value(const Named& arm, const Node& value) {
  const Node* own = arm.values.find(value.key());
  return own != nullptr && !first_difference(*own, value);
}

// Whether `arm` has a setting that `other` lacks, though another of its family has it.
bool has_better_match(const Named& arm, const Named& other, const NamedArms& family) {
  return std::ranges::any_of(arm.settings.members(), [&](const Node& value) {
    return !has_value(other, value) &&
           std::ranges::any_of(family, [&](const Named& one) { return has_value(one, value); });
  });
}

// Each way to take one arm of each family.
std::vector<std::vector<Named>> matches_among(const std::vector<NamedArms>& families,
                                              const Node& source) {
  std::vector<std::vector<Named>> matches(1);
  for (const NamedArms& family : families) {
    std::vector<std::vector<Named>> longer;
    for (const std::vector<Named>& match : matches) {
      for (const Named& arm : family) {
        bool fits = true;
        for (std::size_t i = 0; i < match.size(); ++i)
          fits &= !has_better_match(match[i], arm, family) &&
                  !has_better_match(arm, match[i], families[i]);
        if (fits) longer.emplace_back(match).push_back(arm);
      }
    }
    if (longer.empty() || longer.size() > kMaxContrasts)
      source.fail(
          fmt::format("the lists of these arms must make from 1 to {} contrasts", kMaxContrasts));
    matches = std::move(longer);
  }
  return matches;
}

void add_contrasts(const Node& table, const std::vector<Study::Arm>& arms, Node& contrasts) {
  table.allow_only(keys_of<ContrastPlan>());
  const auto typed = from_node<ContrastPlan>(table);
  table.checked([&] { contrast_name(typed.candidate, typed.reference); });
  std::vector<NamedArms> families;
  for (const std::string& name : typed.arms()) families.push_back(family_named(name, arms));
  const std::vector<std::vector<Named>> matches = matches_among(families, table);
  for (const std::vector<Named>& match : matches) {
    std::array<Node, 2> sides = {Node::list(), Node::list()};
    Node values = Node::table();
    for (std::size_t i = 0; i < match.size(); ++i) {
      sides[i / typed.candidate.size()].push(match[i].name);
      for (const Node& value : match[i].values.members()) {
        if (!has_value({"", values}, value))
          values = with_key(
              values, values.find(value.key()) != nullptr ? "against-" + value.key() : value.key(),
              value);
      }
    }
    if (!first_difference(sides[0], sides[1]) && matches.size() > 1) continue;
    if (!first_difference(sides[0], sides[1]) &&
        !std::ranges::all_of(families, [](const NamedArms& family) { return family.size() == 1; }))
      table.fail("this pairs an arm with itself: name the other side's arm in full");
    Node contrast = with_key(with_key(table, "candidate", sides[0]), "reference", sides[1]);
    if (!typed.name.empty() && matches.size() > 1)
      contrast = with_key(contrast, "name", variant_name(typed.name, values));
    contrasts.push(contrast);
  }
}

void add_targets(const Node& table, const std::vector<Study::Arm>& arms, Node& targets) {
  table.allow_only(keys_of<Target>());
  for (const Named& named : family_named(table.at("arm").text(), arms)) {
    const auto arm = std::ranges::find(arms, named.name, &Study::Arm::name);
    for (const std::string& name : arm == arms.end() ? std::vector{named.name} : arm->names())
      targets.push(with_key(table, "arm", name));
  }
}

}  // namespace

Node for_single_arms(Node root, const std::vector<Study::Arm>& arms) {
  for (const auto& [key, add] : {std::pair("contrast", &add_contrasts), {"target", &add_targets}}) {
    if (root.find(key) == nullptr) continue;
    Node tables = Node::list();
    for (const Node& table : read_tables(root.find(key), kMaxContrasts)) add(table, arms, tables);
    root = with_key(root, key, tables);
  }
  return root;
}

}  // namespace drop7
