
#include <fmt/format.h>

#include <algorithm>

#include "base/files/sha256.h"
#include "base/runtime/progress.h"
#include "base/text/identity.h"
#include "base/text/text.h"
#include "play/ledger/ledger.h"
#include "screen/records/run_files.h"
#include "screen/screen.h"
#include "screen/sweep.h"
#include "search/model_file.h"
#include "search/named/names.h"
#include "search/policies.h"
#include "search/registry.h"
#include "search/spelling.h"
#include "train/jobs/tables_job.h"
#include "train/jobs/value_job.h"
#include "train/labels/label_set.h"
#include "train/report.h"
#include "train/training.h"

namespace drop7 {
namespace {

// The report is the last file that a run writes.
bool has_finished_training(const fs::path& folder) {
  const fs::path log = folder / kProgressLogName;
  return fs::exists(folder / "report.html") && fs::exists(log) && read_progress_log(log).finished;
}

// A sweep compares recipes, so the layout of self-play does not follow each one's budget.
RunResult train(TablesJob job) {
  if (job.tables.layout.empty() && job.init_from.empty() && !job.is_taught() &&
      job.settings.empty())
    job.tables.layout = Layout(kBaseLayout).text();
  return train_tables(std::move(job));
}
RunResult train(const ValueJob& job) { return train_value(job); }

// Each replicate has its own share of the seeds, and a network its own first weights from them.
template <class TrainerJob>
TrainerJob training_of(const Sweep& sweep, const Node& settings, std::size_t replicate,
                       const SweepJob& job) {
  TrainerJob training;
  Fields fields(training);
  fields.inherit(settings, Fields::Source::kUsersFile, job.file.parent_path());
  const SeedRange seeds = make_seed_range(training.seeds.start, training.seeds.count);
  const std::uint64_t share = seeds.count / sweep.replicates;
  if constexpr (std::is_same_v<TrainerJob, TablesJob>) {
    if (!training.labels.files.empty()) {  // it plays no seeds, and has its own order of labels
      training.tables.train_seed += replicate;
      return training;
    }
  }
  training.seeds = {seeds[share * replicate],
                    settings.find("labels") != nullptr ? seeds.count : share};
  return training;
}

// The fields that a training is given, with hashes in place of paths: a file may move, and may not
// change.
template <class TrainerJob>
Node setup_of(TrainerJob training) {
  const Fields fields(training);
  Node setup = Node::table();
  for (const Node record = fields.record(); const Node& setting : record.members()) {
    const Field& field = fields.at(setting.key());
    if (!field.is_given) continue;
    if (field.type != FieldType::kPath || typed_text(setting) == kBest) {
      setup.add(setting.key(), setting);
    } else if (!field.is_list) {
      setup.add(setting.key(), sha256_of_file(model_file(setting.text())));
    } else {
      Node& hashes = setup.add(setting.key(), Node::list());
      for (const Node paths = field.value(); const Node& path : paths.items()) {
        for (const fs::path& file : label_files({path.text()})) hashes.push(sha256_of_file(file));
      }
    }
  }
  return setup;
}

template <class TrainerJob>
TrainerJob training_from(const Node& record) {
  TrainerJob training;
  Fields(training).inherit(record, Fields::Source::kRecord, "/");
  return training;
}

// A run that has begun keeps its settings. Any other may be mended, or added.
template <class TrainerJob>
void hold_to_settings(RunFolder& folder, const Sweep& sweep, const TrainerJob& training) {
  const std::string part = "run " + training.out.filename().string();
  Node setup = setup_of(training);
  const auto in_full = [](const Node& settings) {
    auto whole = training_from<TrainerJob>(settings.without("train"));
    return Fields(whole).record();
  };
  if (holds_trained_work(training.out)) {
    Node was = Node::table();
    if (const Node* kept = folder.setup_of(part)) {
      was = *kept;
    } else {  // only its log knows
      const Node logged = read_progress_log(training.out / kProgressLogName).settings;
      const Node begun = setup_of(training_from<TrainerJob>(logged));
      for (const Node& setting : setup.members()) {
        if (const Node* then = begun.find(setting.key())) was.add(setting.key(), *then);
      }
    }
    require_same_run(training.out.string(), in_full(was), in_full(setup));
  }
  setup.add("train", sweep.trainer);
  folder.hold_to(part, setup, /*has_results=*/false);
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

// Each is checked here, so that a mistake shows before hours of training.
template <class TrainerJob>
std::vector<TrainerJob> checked_trainings(const Sweep& sweep, const SweepJob& job) {
  std::vector<TrainerJob> all;
  for (std::size_t replicate = 0; replicate < sweep.replicates; ++replicate) {
    for (std::size_t recipe = 0; recipe < sweep.recipes.size(); ++recipe) {
      TrainerJob& training = all.emplace_back(
          training_of<TrainerJob>(sweep, sweep.recipes[recipe].settings, replicate, job));
      training.out = job.out / Sweep::run_name(recipe, replicate);
      training.continues = holds_trained_work(training.out);
      TrainerJob check = training;
      check.only_checks = true;
      if (!has_finished_training(training.out)) train(check);
    }
  }
  return all;
}

template <class TrainerJob>
SweepResult sweep_with(const Sweep& sweep, const std::string& text, const SweepJob& job) {
  const bool is_screened = fs::exists(job.out / "screen" / kOpeningFile);
  std::vector<TrainerJob> trainings = reading(job.file.string(), [&] {
    if (!is_screened) require_players(sweep);  // a screen that has begun knows its own
    return checked_trainings<TrainerJob>(sweep, job);
  });
  const Ledger ledger(job.ledger);  // which the screen will need
  std::vector<std::string> files = {"swept.toml", "curves.html", "swept-screen.toml", "screen",
                                    "sweep.json"};
  for (const TrainerJob& training : trainings) files.push_back(training.out.filename());
  RunFolder run(job.out, "sweep", files,
                fs::exists(job.out / "swept.toml") && fs::exists(job.out / Sweep::run_name(0, 0)));
  for (const TrainerJob& training : trainings) hold_to_settings(run, sweep, training);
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
  for (TrainerJob& training : trainings) {
    folders.push_back(training.out);
    if (has_finished_training(training.out)) continue;
    note(fmt::format("Run {} of {}: {}", folders.size(), trainings.size(), training.out.string()));
    training.threads = job.threads;
    training.ledger = job.ledger;
    training.command = job.command;
    const RunResult result = train(training);
    if (result.stopped_by(StopReason::kMemory))
      throw UserError("the run needs more memory to go on");
    if (!result.finished)
      throw Paused("paused, since " + result.reason + "; the same command goes on");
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
  return sweep.trainer == "tables" ? sweep_with<TablesJob>(sweep, text, job)
                                   : sweep_with<ValueJob>(sweep, text, job);
}

}  // namespace drop7
