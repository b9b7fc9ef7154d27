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
  const std::vector<std::string> trainers = {"value", "tables"};
  sweep.trainer = trainers[root.at("train").choice(trainers)];
  Keys(nullptr, &root).optional("replicates", sweep.replicates, 2, kMaxArms - 1);
  sweep.recipes = read_recipes(root, sweep.replicates);

  const Node& screen = root.at("screen");
  screen.allow_only({"games", "policy", "reference", "luck", "move_cap"});
  Keys keys(nullptr, &screen);
  keys("games", sweep.games, 2);
  keys("policy", sweep.policy);
  keys("reference", sweep.reference_text);
  keys.optional("luck", sweep.luck);
  keys.optional("move_cap", sweep.move_cap, 1, kMaxMoveCap);
  require_screen_size(screen.at("games"), sweep.games, sweep.recipes.size() * sweep.replicates + 1);
  sweep.reference = screen.at("reference").parsed(parse_policy);
  sweep.reference.folder = folder;
  if (!sweep.reference.weights.empty())
    sweep.reference.weights = fs::absolute(folder / sweep.reference.weights);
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

SweepResult sweep_result(const Sweep& sweep, const Run& screen) {
  if (forfeits_of(screen.arms) != 0)
    throw UserError("games were forfeited, so the sweep has no verdict");
  const Scores scores = sweep.luck ? Scores::kAdjusted : Scores::kRaw;
  Table table;
  for (const Sweep::Recipe& recipe : sweep.recipes) {
    std::vector<std::vector<double>> differences(sweep.replicates);
    for (std::size_t replicate = 0; replicate < sweep.replicates; ++replicate) {
      const ContrastPlan contrast{"", {Sweep::run_name(table.size(), replicate)}, {kReferenceArm}};
      differences[replicate] = paired_scores(screen.arms, contrast, scores).differences();
    }
    const ReplicatedMean gain = replicated_mean(differences, sweep.recipes.size());
    table.push_back({{"", "recipe", table.size() + 1},
                     {"settings", "settings", recipe.label},
                     {"mean", "gain", gain.mean, signed_with_commas},
                     {"standard_error", "error", gain.standard_error},
                     {"games_error", "of games alone", gain.games_error},
                     {"training_sd", "sd of training", gain.training_sd},
                     {"lower", "lower", gain.lower, signed_with_commas},
                     {"upper", "upper", gain.upper, signed_with_commas},
                     {"verdict", "verdict", to_text(gain.verdict())},
                     {"replicates", "", to_node(gain.replicates)}});
  }
  const std::string& reference = screen.plan.arms[0].label;
  return {Node::table({{"format", "drop7-sweep-result"},
                       {"version", kSweepVersion},
                       {"reference", reference},
                       {"seeds", to_text(screen.plan.seeds)},
                       {"games", sweep.games},
                       {"fresh", screen.opening.fresh()},
                       {"scores", to_text(scores)},
                       {"recipes", table_node(table)}}),
          fmt::format("Against {} in {} on {}, {}, by {} scores\n{}The bounds count the games and "
                      "the training, and hold for all the rows at once.\n",
                      reference, counted(sweep.games, "game"), to_text(screen.plan.seeds),
                      screen.opening.fresh() ? "fresh" : "NOT FRESH", to_text(scores),
                      table_text(table))};
}

}  // namespace drop7
