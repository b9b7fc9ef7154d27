#include "study/sweep.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/runtime/host.h"
#include "base/text/fields.h"
#include "base/text/text.h"
#include "play/ledger/ledger.h"
#include "screen/records/comparison.h"
#include "screen/records/run_files.h"
#include "search/named/names.h"
#include "search/policies.h"
#include "search/registry.h"
#include "search/spelling.h"
#include "stats/replicates.h"
#include "study/models/workshop.h"
#include "study/run.h"
#include "train/report.h"

namespace drop7 {
namespace {

constexpr int kSweepVersion = 1;
constexpr const char* kReferenceArm = "reference";

Node training_settings(const Node* table) {
  if (table == nullptr) return Node::table();
  require_only_recipe(*table);
  return *table;
}

// The grid's keys vary in the order of their names, the last one fastest.
std::vector<Variant> read_recipes(const Node& root, std::size_t replicates) {
  const Node shared = training_settings(root.find("settings"));
  std::map<std::string, Node> lists;
  for (const Node typed = training_settings(root.find("grid"));
       const Node& member : typed.members()) {
    const std::string name = join(split(to_lower(member.key()), "_"), "-");
    if (shared.find(name) != nullptr) member.fail(in_quotes(name) + " is under [settings] too");
    lists.emplace(name, Node::list(listed_values(typed.at(member.key()))))
        .first->second.set_line(typed.line());
  }
  Node grid = Node::table();
  for (const auto& [name, list] : lists) grid.add(name, list);
  std::vector<Variant> recipes = variants_of(grid, [](const Node& /*list*/) { return true; });
  if (recipes.size() * replicates >= kMaxArms)
    root.at("grid").fail(fmt::format("a sweep has at most {} runs", kMaxArms - 1));
  for (Variant& recipe : recipes) recipe.table.add_all(shared);
  return recipes;
}

Sweep interpret_sweep(const Node& root, const fs::path& folder) {
  root.allow_only({"version", "train", "replicates", "settings", "grid", "screen"});
  root.require_version(kSweepVersion);
  Sweep sweep;
  sweep.trainer = static_cast<Maker>(root.at("train").choice({"tables", "value"}));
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

// Every recipe's first replicate comes before any second one.
std::vector<Model> models_of(const Sweep& sweep) {
  std::vector<Model> models;
  for (std::size_t replicate = 0; replicate < sweep.replicates; ++replicate) {
    for (std::size_t number = 0; const Variant& recipe : sweep.recipes)
      models.push_back({"run", recipe.values, replicate, sweep.replicates,
                        Sweep::run_name(number++, replicate), sweep.trainer, recipe.table});
  }
  return models;
}

void require_players(const Sweep& sweep, const fs::path& stand_in) {
  const std::string leaf = leaf_of(sweep.trainer);
  PolicySpec spec = in_usual_spelling(parse_policy(sweep.policy));
  if (policy_kind(spec.policy).leaf != leaf || !spec.weights.empty())
    throw UserError(fmt::format(
        "the screen's policy must be like {}-direct, with no weights of its own", leaf));
  spec.weights = stand_in;
  make_policy(spec);
  make_policy(sweep.reference);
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

namespace {

SweepResult sweep_result(const Sweep& sweep, const Run& screen) {
  if (forfeits_of(screen.arms) != 0)
    throw UserError("games were forfeited, so the sweep has no verdict");
  const Scores scores = sweep.luck ? Scores::kAdjusted : Scores::kRaw;
  Table table;
  for (const Variant& recipe : sweep.recipes) {
    std::vector<std::vector<double>> differences(sweep.replicates);
    for (std::size_t replicate = 0; replicate < sweep.replicates; ++replicate) {
      const ContrastPlan contrast{"", {Sweep::run_name(table.size(), replicate)}, {kReferenceArm}};
      differences[replicate] = paired_scores(screen.arms, contrast, scores).differences();
    }
    const ReplicatedMean gain = replicated_mean(differences, sweep.recipes.size());
    table.push_back({{"", "recipe", table.size() + 1},
                     {"settings", "settings", variant_name("", recipe.values)},
                     {"mean", "gain", gain.mean, signed_with_commas},
                     {"standard_error", "error", gain.standard_error},
                     {"games_error", "of games alone", gain.games_error},
                     {"training_sd", "sd of training", gain.training_sd},
                     {"lower", "lower", gain.lower, signed_with_commas},
                     {"upper", "upper", gain.upper, signed_with_commas},
                     {"verdict", "verdict", to_text(gain.verdict())},
                     {"replicates", "", to_node(gain.replicates)}});
  }
  const std::string& reference = screen.plan.arms[0].policy_name;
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

}  // namespace

void SweepJob::declare(Fields& fields) {
  fields.from_here(AtResume::kUnrecorded);
  fields.option("SWEEP", file, "A TOML file of settings, a grid and a screen").required();
  fields.option("--out", out, "The sweep's folder").value_name("DIR").required();
  add_threads_option(fields, *this);
  add_ledger_option(fields, ledger);
  fields
      .option("--allow-command", allowed_commands,
              "An outside program that may start from a run's swept.toml")
      .value_name("COMMAND");
}

SweepResult run_sweep(SweepJob job) {
  Fields(job).check();
  const std::string text = read_text_file(job.file, kLargestTypedFile);
  const Sweep sweep = parse_sweep(text, job.file);
  if (fs::weakly_canonical(job.file).filename() == "swept.toml")
    require_named(sweep.reference, job.allowed_commands, job.file, "--allow-command");
  const Workshop workshop(models_of(sweep), job.file,
                          {.home = job.file.parent_path(),
                           .out = job.out,
                           .ledger = job.ledger,
                           .threads = job.threads,
                           .command = job.command,
                           .keeps_to_base = true},
                          /*reuses=*/false);
  const bool is_screened = fs::exists(job.out / "screen" / kOpeningFile);
  if (!is_screened) {  // a screen that has begun knows its own players
    const ScratchFolder scratch;
    const fs::path stand_in = workshop.rehearse(scratch).front().final_model.file;
    reading(job.file.string(), [&] { require_players(sweep, stand_in); });
  }
  const Ledger ledger(job.ledger);  // which the screen will need
  std::vector<std::string> files = {"swept.toml", "curves.html", "swept-screen.toml", "screen",
                                    "sweep.json"};
  std::vector<fs::path> folders;
  for (const Model& model : workshop.models()) {
    files.push_back(model.folder);
    folders.push_back(job.out / model.folder);
  }
  RunFolder run(job.out, "sweep", files,
                fs::exists(job.out / "swept.toml") && fs::exists(folders.front()));
  run.keep_command(job.command);
  workshop.hold_to_recipes(run, [&](std::size_t /*model*/) { return is_screened; });
  run.hold_to("screen",
              Node::table({{"runs", folders.size()},
                           {"games", sweep.games},
                           {"policy", sweep.policy},
                           {"reference", sweep.reference_text},
                           {"luck", sweep.luck},
                           {"move_cap", sweep.move_cap}}),
              is_screened);
  write_file(run / "swept.toml", text);
  try {
    workshop.make(run);
  } catch (const Interrupted&) {
    throw Paused("paused, since it was interrupted; the same command goes on");
  }
  std::ranges::sort(folders);
  write_file(run / "curves.html", page_file(training_comparison(folders)));

  ScreenJob screen{{job.threads}, job.out / "swept-screen.toml", job.out / "screen", job.ledger};
  screen.programs_folder = sweep.reference.folder;
  write_file(screen.experiment, sweep.experiment_text());
  SweepResult result = sweep_result(sweep, run_screen(screen).run);
  write_file(run / "sweep.json", to_json(result.node));
  return result;
}

}  // namespace drop7
