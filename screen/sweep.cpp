#include "screen/sweep.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/fields.h"
#include "base/text/text.h"
#include "screen/records/comparison.h"
#include "search/spelling.h"
#include "stats/replicates.h"

namespace drop7 {
namespace {

constexpr int kSweepVersion = 1;
constexpr const char* kReferenceArm = "reference";

Node training_settings(const Node* table) {
  if (table == nullptr) return Node::table();
  for (const char* key : {"out", "resume", "continue", "settings", "threads", "format", "ledger",
                          "no-final-checkpoint", "no-checkpoint"}) {
    if (const Node* member = table->find(key))
      member->fail(in_quotes(key) + " is the sweep's own to set");
  }
  return *table;
}

// The grid's keys vary in the order of their names, the last one fastest.
std::vector<Sweep::Recipe> read_recipes(const Node& root, std::size_t replicates) {
  std::vector<Sweep::Recipe> recipes = {{"", training_settings(root.find("settings"))}};
  std::map<std::string, Node> grid;
  for (const Node table = training_settings(root.find("grid"));
       const Node& member : table.members())
    grid.emplace(join(split(to_lower(member.key()), "_"), "-"), table.at(member.key()));
  for (const auto& [name, member] : grid) {
    const std::vector values =
        member.kind() == Node::Kind::kList ? member.items() : std::vector{member};
    if (values.empty()) member.fail(in_quotes(name) + " has no value");
    if (recipes.front().settings.find(name) != nullptr)
      member.fail(in_quotes(name) + " is under [settings] too");
    if (recipes.size() * values.size() * replicates >= kMaxArms)
      member.fail(fmt::format("a sweep has at most {} runs", kMaxArms - 1));
    std::vector<Sweep::Recipe> wider;
    for (const Sweep::Recipe& recipe : recipes) {
      for (const Node& value : values) {
        const std::string label(
            trim(fmt::format("{} {}={}", recipe.label, name, typed_text(value))));
        if (std::ranges::count(wider, label, &Sweep::Recipe::label) != 0)
          member.fail(in_quotes(name) + " has one value twice: for that, raise 'replicates'");
        wider.push_back({label, recipe.settings});
        wider.back().settings.add(name, value);
      }
    }
    recipes = std::move(wider);
  }
  return recipes;
}

Sweep interpret_sweep(const Node& root, const fs::path& folder) {
  root.allow_only({"version", "train", "replicates", "settings", "grid", "screen"});
  root.require_version(kSweepVersion);
  Sweep sweep;
  sweep.trainer = to_lower(trim(root.at("train").text()));
  if (sweep.trainer != "value" && sweep.trainer != "tables")
    root.at("train").fail("'train' is value or tables");
  if (const Node* replicates = root.find("replicates"))
    sweep.replicates = replicates->integer(2, kMaxArms - 1);
  sweep.recipes = read_recipes(root, sweep.replicates);

  const Node& screen = root.at("screen");
  screen.allow_only({"games", "policy", "reference", "luck", "move_cap"});
  sweep.games = screen.at("games").integer(2);
  require_screen_size(screen.at("games"), sweep.games, sweep.recipes.size() * sweep.replicates + 1);
  sweep.policy = screen.at("policy").text();
  sweep.reference = screen.at("reference").parsed(parse_policy);
  sweep.reference_text = screen.at("reference").text();
  sweep.reference.folder = folder;
  if (!sweep.reference.weights.empty())
    sweep.reference.weights = fs::absolute(folder / sweep.reference.weights);
  if (const Node* luck = screen.find("luck")) sweep.luck = luck->boolean();
  if (const Node* cap = screen.find("move_cap"))
    sweep.move_cap = static_cast<int>(cap->integer(1, kMaxMoveCap));

  return sweep;
}

}  // namespace

std::string Sweep::run_name(std::size_t recipe, std::size_t replicate) {
  return fmt::format("{}-{}", recipe + 1, replicate + 1);
}

std::string Sweep::experiment_text() const {
  // A JSON string is a TOML one too.
  std::string text =
      fmt::format("games = {}\nmove_cap = {}\nluck = {}\n\n[[arm]]\nname = \"{}\"\npolicy = {}\n",
                  games, move_cap, luck, kReferenceArm, to_json_line(policy_text(reference)));
  for (std::size_t run = 0; run < recipes.size() * replicates; ++run) {
    text += fmt::format("\n[[arm]]\nname = \"{0}\"\npolicy = {1}\nweights = \"{0}\"\n",
                        run_name(run / replicates, run % replicates), to_json_line(policy));
  }
  return text;
}

Sweep parse_sweep(std::string_view text, const fs::path& file) {
  return reading(file.string(),
                 [&] { return interpret_sweep(parse_toml(text), file.parent_path()); });
}

Node sweep_result(const Sweep& sweep, const Run& screen) {
  if (forfeits_of(screen.arms) != 0)
    throw UserError("games were forfeited, so the sweep has no verdict");
  const Scores scores = sweep.luck ? Scores::kAdjusted : Scores::kRaw;
  Node root = Node::table({{"format", "drop7-sweep-result"},
                           {"version", kSweepVersion},
                           {"reference", screen.plan.arms[0].label},
                           {"seeds", to_text(screen.plan.seeds)},
                           {"games", sweep.games},
                           {"fresh", screen.opening.fresh()},
                           {"scores", to_text(scores)}});
  Node& list = root.add("recipes", Node::list());
  for (std::size_t recipe = 0; recipe < sweep.recipes.size(); ++recipe) {
    std::vector<std::vector<double>> differences;
    differences.reserve(sweep.replicates);
    for (std::size_t replicate = 0; replicate < sweep.replicates; ++replicate) {
      differences.push_back(
          paired_scores(screen.arms, {"", {Sweep::run_name(recipe, replicate)}, {kReferenceArm}},
                        scores)
              .differences());
    }
    const ReplicatedMean gain = replicated_mean(differences, sweep.recipes.size());
    list.push(Node::table({{"settings", sweep.recipes[recipe].label},
                           {"mean", gain.mean},
                           {"standard_error", gain.standard_error},
                           {"games_error", gain.games_error},
                           {"training_sd", gain.training_sd},
                           {"lower", gain.lower},
                           {"upper", gain.upper},
                           {"verdict", to_text(gain.verdict())},
                           {"replicates", Node::list(gain.replicates)}}));
  }
  return root;
}

std::string sweep_text(const Node& result) {
  std::vector<std::vector<std::string>> rows = {
      {"", "settings", "gain", "games alone", "sd of training", "lower", "upper", "verdict"}};
  for (const Node& recipe : result.at("recipes").items()) {
    const auto figure = [&](const char* key) { return recipe.at(key).real(); };
    rows.push_back(
        {std::to_string(rows.size()), recipe.at("settings").text(),
         signed_with_commas(figure("mean")) + " ± " + with_commas(figure("standard_error")),
         "± " + with_commas(figure("games_error")), with_commas(figure("training_sd")),
         signed_with_commas(figure("lower")), signed_with_commas(figure("upper")),
         recipe.at("verdict").text()});
  }
  return fmt::format(
      "Against {} in {} on {}, {}, by {} scores\n{}The bounds count the games and the training, "
      "and hold "
      "for all the rows at once.\n",
      result.at("reference").text(), counted(result.at("games").real(), "game"),
      result.at("seeds").text(), result.at("fresh").boolean() ? "fresh" : "NOT FRESH",
      result.at("scores").text(), text_table(rows, "rlrrrrrl"));
}

}  // namespace drop7
