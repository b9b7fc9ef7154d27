#include "screen/sweep.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files/file.h"
#include "base/files/lock.h"
#include "base/runtime/progress.h"
#include "base/text/identity.h"
#include "base/text/text.h"
#include "gates/gate.h"
#include "records/run_files.h"
#include "report/training.h"
#include "screen/screen.h"
#include "search/named/names.h"
#include "search/policies.h"
#include "search/registry.h"
#include "search/spelling.h"
#include "tools/cli/command.h"
#include "tools/cli/settings_file.h"
#include "tools/cli/shared_options.h"
#include "tools/cli/signals.h"
#include "tools/cli/study_options.h"
#include "train/progress_log.h"

namespace drop7 {
namespace {

namespace fs = std::filesystem;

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
};

bool is_finished(const fs::path& folder) {
  const fs::path log = folder / kProgressLogName;
  return fs::exists(log) && fs::file_size(log) != 0 && read_progress_log(log).finished;
}

// Each is checked here, so that a mistake shows before hours of training.
std::vector<Training> trainings_of(const Sweep& sweep, const Options& options) {
  std::vector<Training> all;
  for (std::size_t replicate = 0; replicate < sweep.replicates; ++replicate) {
    for (std::size_t recipe = 0; recipe < sweep.recipes.size(); ++recipe) {
      const fs::path folder = options.out / Sweep::run_name(recipe, replicate);
      RunOptions its =
          with_paths_from(options.file.parent_path(), sweep.options_of(recipe, replicate));
      its.insert({{"out", {folder.string()}},
                  {"threads", {std::to_string(options.threads)}},
                  {"continue", {"true"}}});
      if (!options.ledger.empty()) its["ledger"] = {options.ledger.string()};
      Words command = option_words(its);
      command.insert(command.begin(), {"train", sweep.trainer});
      if (!is_finished(folder)) check_subcommand(command);
      all.push_back({folder, command});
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

void run_sweep(const Options& options) {
  const std::string text = read_text_file(options.file);
  const Sweep sweep = parse_sweep(text, options.file);
  const std::vector<Training> trainings = reading(options.file.string(), [&] {
    // A screen that has begun knows its own.
    if (!fs::exists(options.out / "screen" / kOpeningFile)) require_players(sweep);
    return trainings_of(sweep, options);
  });
  const OutputLock lock = lock_folder(options.out);
  if (const fs::path kept = options.out / "swept.toml"; !write_unless_different(kept, text)) {
    require_same_run(options.out.string(), parse_sweep(read_text_file(kept), kept).identity,
                     sweep.identity);
  }

  std::vector<fs::path> folders;
  for (const auto& [folder, command] : trainings) {
    folders.push_back(folder);
    if (is_finished(folder)) continue;
    note(fmt::format("Run {} of {}: {}", folders.size(), trainings.size(), folder.string()));
    run_subcommand(command);
  }
  std::ranges::sort(folders);
  write_file(options.out / "curves.html", training_comparison(folders));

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

const Subcommand kEntry("sweep", "Train a grid of settings with replicates, and screen them",
                        define);

}  // namespace
}  // namespace drop7
