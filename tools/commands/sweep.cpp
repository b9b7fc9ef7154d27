#include "screen/sweep.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files/file.h"
#include "base/files/sha256.h"
#include "base/runs/run_folder.h"
#include "base/runtime/progress.h"
#include "base/text/identity.h"
#include "base/text/text.h"
#include "gates/gate.h"
#include "play/ledger/ledger.h"
#include "screen/records/run_files.h"
#include "screen/screen.h"
#include "search/model_file.h"
#include "search/named/names.h"
#include "search/policies.h"
#include "search/registry.h"
#include "search/spelling.h"
#include "tools/cli/command.h"
#include "tools/cli/settings_file.h"
#include "tools/cli/shared_options.h"
#include "tools/cli/signals.h"
#include "train/progress_log.h"
#include "train/report.h"
#include "train/run_loop.h"

namespace drop7::sweep_command {
namespace {

struct Options {
  fs::path file;
  fs::path out;
  fs::path ledger;
  int threads = 1;
  std::string format;
};

struct Training {
  fs::path folder;
  Words command;
  RunOptions asked;  // with a hash in place of each path
};

bool is_finished(const fs::path& folder) {
  const fs::path log = folder / kProgressLogName;
  return fs::exists(log) && fs::file_size(log) != 0 && read_progress_log(log).finished;
}

// So that a file may move, and may not change.
RunOptions with_hashes(RunOptions options) {
  const auto hash = [](const fs::path& file) { return sha256_of_file(model_file(file)); };
  for (auto& [name, values] : options) {
    if (name == "labels") std::ranges::transform(values, values.begin(), sha256_of_file);
    std::string& value = values.front();
    if (name == "weights" || (name == "init-from" && value != kBest)) value = hash(value);
    if (name != "policy") continue;
    PolicySpec spec = parse_policy(value);
    if (spec.weights.empty()) continue;
    spec.weights = hash(spec.weights);
    value = policy_text(spec);
  }
  return options;
}

// Each is checked here, so that a mistake shows before hours of training.
std::vector<Training> trainings_of(const Sweep& sweep, const Options& options) {
  std::vector<Training> all;
  for (std::size_t replicate = 0; replicate < sweep.replicates; ++replicate) {
    for (std::size_t recipe = 0; recipe < sweep.recipes.size(); ++recipe) {
      const fs::path folder = options.out / Sweep::run_name(recipe, replicate);
      RunOptions its =
          with_paths_from(options.file.parent_path(), sweep.options_of(recipe, replicate));
      const RunOptions asked = with_hashes(its);
      its.insert({{"out", {folder.string()}},
                  {"threads", {std::to_string(options.threads)}},
                  {"continue", {"true"}}});
      if (!options.ledger.empty()) its["ledger"] = {options.ledger.string()};
      Words command = option_words(its);
      command.insert(command.begin(), {"train", sweep.trainer});
      if (!is_finished(folder)) check_subcommand(command);
      all.push_back({folder, command, asked});
    }
  }
  return all;
}

void require_players(const Sweep& sweep) {
  const std::string leaf = sweep.trainer == "tables" ? "ntuple" : sweep.trainer;
  PolicySpec spec = in_usual_spelling(parse_policy(sweep.policy));
  if (policy_kind(spec.policy).leaf != leaf || !spec.weights.empty())
    throw UserError(fmt::format(
        "the screen's policy must be like {}-direct, with no weights of its own", leaf));
  // No tables are trained yet, and the searches take the same settings over any leaf.
  if (leaf == "ntuple") {
    const bool is_direct = spec.policy.ends_with("direct");
    if (is_direct && has_settings(spec))
      throw UserError("the policy ntuple-direct takes no settings");
    spec.policy = "value" + (is_direct ? "-direct" : spec.policy.substr(leaf.size()));
  }
  make_policy(spec);
  make_policy(sweep.reference);
}

// A run that has begun keeps its settings. Any other may be mended, or added.
void hold_to_settings(RunFolder& folder, const Sweep& sweep, const Training& training) {
  const std::string part = "run " + training.folder.filename().string();
  const bool has_begun = holds_checkpoint(training.folder) || is_finished(training.folder);
  if (has_begun && folder.setup_of(part) == nullptr) {  // then only its log knows
    const RunOptions logged = read_progress_log(training.folder / kProgressLogName).options;
    RunOptions was = training.asked;
    for (auto& [name, values] : was) {
      if (logged.contains(name)) values = with_hashes({{name, logged.at(name)}}).at(name);
    }
    require_same_run(training.folder.string(), options_node(was), options_node(training.asked));
  }
  Node setup = options_node(training.asked);
  setup.add("train", sweep.trainer);
  folder.hold_to(part, setup, has_begun);
}

void run_sweep(const Options& options) {
  const std::string text = read_text_file(options.file, kLargestTypedFile);
  const Sweep sweep = parse_sweep(text, options.file);
  const bool is_screened = fs::exists(options.out / "screen" / kOpeningFile);
  const std::vector<Training> trainings = reading(options.file.string(), [&] {
    // A screen that has begun knows its own.
    if (!is_screened) require_players(sweep);
    return trainings_of(sweep, options);
  });
  const Ledger ledger(options.ledger);  // which the screen will need
  std::vector<std::string> files = {"swept.toml", "curves.html", "swept-screen.toml", "screen",
                                    "sweep.json"};
  for (const Training& training : trainings) files.push_back(training.folder.filename());
  RunFolder run(
      options.out, "sweep", files,
      fs::exists(options.out / "swept.toml") && fs::exists(options.out / Sweep::run_name(0, 0)));
  for (const Training& training : trainings) hold_to_settings(run, sweep, training);
  run.hold_to("screen",
              Node::table({{"runs", trainings.size()},
                           {"games", sweep.games},
                           {"policy", sweep.policy},
                           {"reference", sweep.reference_text},
                           {"luck", sweep.luck},
                           {"move_cap", sweep.move_cap}}),
              is_screened);
  write_file(run / "swept.toml", text);

  std::vector<fs::path> folders;
  for (const auto& [folder, command, asked] : trainings) {
    folders.push_back(folder);
    if (is_finished(folder)) continue;
    note(fmt::format("Run {} of {}: {}", folders.size(), trainings.size(), folder.string()));
    run_subcommand(command);
  }
  std::ranges::sort(folders);
  write_file(options.out / "curves.html", page_file(training_comparison(folders)));

  const ScreenSettings screen{.experiment = options.out / "swept-screen.toml",
                              .out = options.out / "screen",
                              .ledger = options.ledger,
                              .threads = options.threads,
                              .programs_folder = sweep.reference.folder};
  write_file(screen.experiment, sweep.experiment_text());
  catch_interrupts();
  try {
    run_screen(screen);
  } catch (const GateFailure& failure) {
    throw CheckFailed(failure.what());
  }
  const Node result = sweep_result(sweep, parse_run(read_run_files(screen.out)));
  write_file(options.out / "sweep.json", to_json(result));
  print(options.format == "json" ? to_json(result) : sweep_text(result));
}

void define(Command& command) {
  auto& options = command.state<Options>();
  command.describe(
      "Leaves each run, their screen, curves.html and sweep.json in DIR. Run again, it resumes.");
  command.option("SWEEP", options.file, "A TOML file of settings, a grid and a screen").required();
  command.option("--out", options.out, "The sweep's folder").value_name("DIR").required();
  add_threads_option(command, options.threads);
  add_format_option(command, options.format, {"text", "json"});
  add_ledger_option(command, options.ledger);
  command.example("drop7 sweep experiments/rate-sweep.toml --out runs/rates");
  command.run([&options] { run_sweep(options); });
}

const Subcommand kEntry(Activity::kTrain, "sweep",
                        "Train a grid of settings with replicates, and screen them", define);

}  // namespace
}  // namespace drop7::sweep_command
