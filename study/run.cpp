#include "study/run.h"

#include <fmt/format.h>

#include "base/files/sha256.h"
#include "base/runtime/host.h"
#include "base/text/identity.h"
#include "play/block.h"
#include "play/ledger/ledger.h"
#include "screen/checks.h"
#include "screen/open_screen.h"
#include "search/spelling.h"
#include "study/rehearsal.h"
#include "study/seeds.h"

namespace drop7 {

void describe(Keys& keys, StudyStep& step) {
  keys("name", step.name);
  keys("folder", step.folder);
}

namespace {

// study.json, which is written before anything is trained.
struct StudyPlan {
  Node plan;
  std::vector<std::string> amendments{};
  std::vector<std::string>
      earlier_sha256{};  // of the plans before those, one of which may have been announced
  std::vector<StudyStep> steps{};

  std::string sha256() const { return sha256_of(bytes_of(to_json_line(plan))); }
};

void describe(Keys& keys, StudyPlan& study) {
  keys.format("drop7-study", 1);
  std::string sha256 = keys.is_reading() ? "" : study.sha256();
  keys("sha256", sha256);
  keys("plan", study.plan);
  keys("amendments", study.amendments);
  keys.optional("earlier_sha256", study.earlier_sha256);
  keys.optional("steps", study.steps);
}

std::optional<StudyPlan> stored_plan(const fs::path& out) {
  const fs::path file = out / kStudyFile;
  if (!is_there(file)) return std::nullopt;
  return from_json<StudyPlan>(read_text_file(file), file);
}

Node plan_of(const Study& study, const Workshop& workshop) {
  Node models = Node::table();
  for (std::size_t i = 0; const Model& model : study.models)
    models.add(model.name(), workshop.recipes()[i++]);
  Node cohorts = Node::table();
  for (const ArmChoice& choice : study.choices) cohorts.add(choice.name, to_text(choice.seeds));
  return Node::table({{"shrink", study.shrink},
                      {"models", models},
                      {"chosen_on", cohorts},
                      {"screen", study.root}});
}

// Adds a line for each difference between two plans.
void add_changes(const Node& was, const Node& now, const std::string& place,
                 std::vector<std::string>& lines) {
  const Node nothing;
  if (was.kind() == Node::Kind::kTable && now.kind() == Node::Kind::kTable) {
    const auto within = [&](const Node& member) {
      return (place.empty() ? "" : place + '.') + member.key();
    };
    const auto match = [](const Node& table, const Node& member) {
      const auto found = std::ranges::find(table.members(), member.key(), &Node::key);
      return found != table.members().end() ? &*found : nullptr;
    };
    for (const Node& old : was.members())
      add_changes(old, match(now, old) != nullptr ? *match(now, old) : nothing, within(old), lines);
    for (const Node& added : now.members()) {
      if (match(was, added) == nullptr) add_changes(nothing, added, within(added), lines);
    }
  } else if (was.kind() == Node::Kind::kList && now.kind() == Node::Kind::kList) {
    const auto item = [&](const Node& list, std::size_t i) {
      return i < list.items().size() ? list.items()[i] : nothing;
    };
    for (std::size_t i = 0; i < std::max(was.items().size(), now.items().size()); ++i)
      add_changes(item(was, i), item(now, i), fmt::format("{}[{}]", place, i + 1), lines);
  } else if (first_difference(was, now)) {
    lines.push_back(
        fmt::format("{} has changed from {} to {}", place, typed_text(was), typed_text(now)));
  }
}

// A model's settings can name an outside program too.
void require_named_programs(const Node& settings, const ScreenJob& job) {
  if (settings.kind() >= Node::Kind::kList) {
    for (const Node& part :
         settings.kind() == Node::Kind::kList ? settings.items() : settings.members())
      require_named_programs(part, job);
  } else if (const std::string text = typed_text(settings);
             to_lower(text).find(kOutsidePrefix) != std::string::npos) {
    const std::string command =
        text.substr(to_lower(text).find(kOutsidePrefix) + kOutsidePrefix.size());
    require_named({std::string(kOutsidePrefix) + command}, job.allowed_commands, job.experiment,
                  "--allow-command");
  }
}

std::vector<fs::path> files_of(const std::optional<StudyRecord>& record, const fs::path& out) {
  std::vector<fs::path> files;
  for (std::size_t i = 0; record && i < record->models.size(); ++i)
    files.push_back(fs::absolute(out / record->models[i].file));
  return files;
}

// The arm's name may hold anything, so the folder goes by the arm's seeds.
fs::path cohort_folder(const ArmChoice& choice, const fs::path& out) {
  return out / "choices" / seed_text(choice.seeds.start);
}

// A cohort is a screen with no contrast. It is no evidence, so it stays out of the register.
void choose_by_games(ArmChoice& choice, const Experiment& cohort, ScreenJob job) {
  note(fmt::format("Choosing {} among {}", choice.name, counted(choice.rivals.size(), "rival")));
  job.out = cohort_folder(choice, job.out);
  job.ledger = ":memory:";
  job.shard.reset();
  job.opens_only = false;
  const Run run = play_screen(job, [&](const auto& /*record*/) { return cohort; }).run;
  if (forfeits_of(run.arms) != 0)
    throw UserError(fmt::format("games were forfeited in {}, so they cannot choose {}",
                                job.out.string(), in_quotes(choice.name)));
  choice.scores = cohort.design.decide_by;
  const std::size_t replicates = run.arms.size() / choice.rivals.size();
  for (std::size_t arm = 0; Rival & rival : choice.rivals) {
    std::vector<double> means(choice.seeds.count);
    for (const ArmGames& played : std::span(run.arms).subspan(arm, replicates)) {
      const std::vector<double> scores = choice.scores == Scores::kRaw
                                             ? scores_of(played.games)
                                             : adjusted_scores_of(played.games);
      for (std::size_t seed = 0; seed < means.size(); ++seed)
        means[seed] += scores[seed] / static_cast<double>(replicates);
    }
    arm += replicates;
    rival.mean = mean_of(means);
    rival.standard_error = standard_error_of(means);
  }
}

// Replicates play the same seeds, so the mean of their errors is a bound on that of their mean.
void choose_by_validation(ArmChoice& choice, const Study::Arm& arm,
                          const std::vector<ModelRecord>& models) {
  for (std::size_t i = 0; Rival & rival : choice.rivals) {
    const std::vector<std::size_t>& runs = arm.rivals[i++].runs;
    for (const std::size_t run : runs) {
      rival.mean += models[run].lead.value() / static_cast<double>(runs.size());
      rival.standard_error += models[run].lead_error.value_or(0) / static_cast<double>(runs.size());
    }
  }
}

bool has_played_in_cohort(std::size_t model, const Study& study, const fs::path& out) {
  return std::ranges::any_of(study.arms, [&](const Study::Arm& arm) {
    return arm.choice && is_there(cohort_folder(study.choices[*arm.choice], out) / kOpeningFile) &&
           std::ranges::any_of(arm.rivals, [&](const Study::Player& rival) {
             return std::ranges::count(rival.runs, model) != 0;
           });
  });
}

void hold_to_cohorts(RunFolder& folder, const Study& study, const fs::path& out) {
  std::vector<fs::path> models(study.models.size());
  std::ranges::transform(study.models, models.begin(), &Model::folder);
  for (std::size_t i = 0; i < study.choices.size(); ++i) {
    if (study.choices[i].by != ChosenBy::kGames) continue;
    const fs::path cohort = cohort_folder(study.choices[i], out);
    const std::string part = "cohort " + cohort.filename().string();
    const Node now = study.cohort_document(i, models);
    std::vector<std::string> changes;
    if (const Node* was = folder.setup_of(part); was != nullptr && is_there(cohort / kOpeningFile))
      add_changes(*was, now, "", changes);
    if (!changes.empty()) {
      throw UserError(
          fmt::format("{} holds a cohort that began otherwise: {}. Put that back, or move the "
                      "folder away to choose anew",
                      cohort.string(), changes.front()));
    }
    folder.hold_to(part, now, /*has_results=*/false);
  }
}

// Every step before the screen.
StudyRecord prepare(const Study& study, const Workshop& workshop, const ScreenJob& job) {
  const Ledger ledger(job.ledger);  // which is refused now if it cannot be used
  RunFolder folder(job.out, "study", {kStudyFile, "models", "corpora", "choices"},
                   is_there(job.out / kStudyFile));
  StudyPlan plan{plan_of(study, workshop)};
  if (const std::optional<StudyPlan> was = stored_plan(job.out);
      was && (workshop.has_begun() || is_there(job.out / "choices"))) {
    const auto shrink_in = [](const StudyPlan& study_plan) {
      return with_key(Node::table(), "--shrink", study_plan.plan.members().at(0));
    };
    require_same_run(job.out.string(), shrink_in(*was), shrink_in(plan));
    plan.amendments = was->amendments;
    add_changes(was->plan, plan.plan, "", plan.amendments);
    plan.earlier_sha256 = was->earlier_sha256;
    if (was->sha256() != plan.sha256()) plan.earlier_sha256.push_back(was->sha256());
  }
  hold_to_cohorts(folder, study, job.out);
  workshop.hold_to_recipes(
      folder, [&](std::size_t model) { return has_played_in_cohort(model, study, job.out); });
  for (const Model& model : study.models)
    plan.steps.push_back({"Model " + model.name(), model.folder.string()});
  for (const ArmChoice& choice : study.choices) {
    if (choice.by == ChosenBy::kGames)
      plan.steps.push_back({"Choice of " + choice.name, cohort_folder(choice, {}).string()});
  }
  folder.keep_command(job.command);
  write_file(folder / kStudyFile, to_json(to_node(plan)));
  note(fmt::format("The study's plan, in {}, has the SHA-256 {}", (folder / kStudyFile).string(),
                   plan.sha256()));
  lease_seeds(study, job.out, job.ledger);

  StudyRecord record{plan.sha256(), study.shrink, plan.amendments, workshop.make(folder),
                     study.choices};
  for (std::size_t i = 0; i < record.choices.size(); ++i) {
    ArmChoice& choice = record.choices[i];
    if (choice.by == ChosenBy::kValidation) {
      choose_by_validation(choice, study.arm_of(i), record.models);
    } else {
      folder.own("choices");
      choose_by_games(choice, study.cohort(i, files_of(record, job.out)), job);
    }
  }
  return record;
}

// Once the screen has begun, nothing in the file may change.
StudyRecord record_of_opened(const fs::path& folder, const Node& plan, const fs::path& out) {
  const std::optional<StudyRecord> record = read_opened_screen(folder).plan.study;
  if (!record)
    refuse_other_run(folder.string(), "it is a screen with no models, choices or --shrink");
  if (record->sha256 != StudyPlan{plan}.sha256()) {
    const std::optional<StudyPlan> was = stored_plan(out);
    if (!was || was->sha256() != record->sha256)
      refuse_other_run(folder.string(), "the study's plan has changed");
    require_same_run(folder.string(), was->plan, plan);
  }
  return *record;
}

}  // namespace

std::vector<StudyStep> study_steps(const fs::path& folder) {
  return stored_plan(folder).value_or(StudyPlan()).steps;
}

ScreenResult run_screen(ScreenJob job, const Cluster& cluster) {
  Fields(job).check();
  if (job.shrink == 1) job.shrink.reset();
  begin_work();
  const ReadExperiment read = [&](const std::optional<StudyRecord>& record) {
    return read_study(job.experiment, job.shrink).screen(files_of(record, job.out), record);
  };
  if (!cluster.is_leader()) return play_screen(job, read, {}, cluster);
  Study study = read_study(job.experiment, job.shrink);
  const ReadExperiment as_read = [&](const std::optional<StudyRecord>& record) {
    return study.screen(files_of(record, job.out), record);
  };
  if (!study.has_steps()) return play_screen(job, as_read, {}, cluster);

  if (job.dry_run || is_runs_copy(job.experiment)) {
    for (const Model& model : study.models) {
      require_named_programs(model.settings, job);
      require_named_programs(model.corpus, job);
    }
  }
  choose_seeds(study, job.out);
  const Workshop workshop(study.models, study.file,
                          {.home = study.file.parent_path(),
                           .out = job.out,
                           .ledger = job.ledger,
                           .threads = job.threads,
                           .command = job.command},
                          /*reuses=*/true);
  if (const std::optional<fs::path> folder = opened_folder(job))
    return play_screen(job, as_read, record_of_opened(*folder, plan_of(study, workshop), job.out),
                       cluster);
  if (job.dry_run) return {forecast_steps(study, workshop, job, cluster.size())};
  rehearse_steps(study, workshop, job);
  return play_screen(job, as_read, prepare(study, workshop, job), cluster);
}

}  // namespace drop7
