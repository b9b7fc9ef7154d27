#include "study/rehearsal.h"

#include <fmt/format.h>

#include "base/runtime/host.h"
#include "base/runtime/machine.h"
#include "screen/checks.h"
#include "search/spelling.h"

namespace drop7 {
namespace {

constexpr double kTrialSeconds = 2;
constexpr double kPaceSeconds = 1;

// The games of one step. An outside program is left out: it is checked when its step comes.
struct Games {
  std::string step;
  Experiment experiment;
};

std::vector<Games> games_of(const Study& study, const std::vector<RunResult>& trials,
                            const ScreenJob& job) {
  require_usable_folder(job.folder());
  std::vector<fs::path> files(trials.size());
  std::ranges::transform(trials, files.begin(), [](const RunResult& trial) {
    return fs::absolute(trial.final_model.file);
  });
  std::vector<Games> all;
  for (std::size_t i = 0; i < study.choices.size(); ++i) {
    Games games{"choose " + study.choices[i].name, study.cohort(i, files)};
    if (study.choices[i].by == ChosenBy::kValidation) games.experiment.games = 0;
    all.push_back(std::move(games));
  }
  all.push_back({"screen", study.screen(files)});
  require_playable_screen(all.back().experiment, job);
  if (const std::string& complaint = all.back().experiment.idle_key; !complaint.empty())
    throw UserError(complaint);
  if (!job.shard) require_memory(all.back().experiment);
  for (Games& games : all)
    std::erase_if(games.experiment.arms,
                  [](const ArmSpec& arm) { return is_outside_policy(arm.policy.policy); });
  return all;
}

// The fair leaf plays the validation games once, and the model at every point.
double validation_seconds(const Model& model, const Needs& needs, const fs::path& stand_in,
                          int threads) {
  const ValidationSettings& validation = needs.validation;
  if (validation.seeds.count == 0) return 0;
  const double points = validation.every_moves != 0 && needs.moves
                            ? std::ceil(static_cast<double>(*needs.moves) /
                                        static_cast<double>(validation.every_moves))
                            : 1;
  const auto policy =
      make_policy({fmt::format("{}-d{}", leaf_of(model.maker), validation.depth), stand_in});
  return (points + (model.from ? 2 : 1)) * static_cast<double>(validation.seeds.count) *
         pace_of(*policy, {.move_cap = needs.move_cap}, threads, kPaceSeconds, /*is_stand_in=*/true)
             .seconds_per_game;
}

std::string size_text(double bytes) { return byte_count_text(static_cast<std::uint64_t>(bytes)); }

}  // namespace

void rehearse_steps(const Study& study, const Workshop& workshop, const ScreenJob& job) {
  const ScratchFolder scratch;
  for (const Games& games : games_of(study, workshop.rehearse(scratch), job))
    const Players players(games.experiment, job.allow_protected_seeds);
}

std::string forecast_steps(const Study& study, const Workshop& workshop, const ScreenJob& job,
                           int ranks) {
  rehearse_steps(study, workshop, job);
  const ScratchFolder scratch;
  std::vector<RunResult> trials = workshop.rehearse(scratch, kTrialSeconds);
  const int here = std::min(job.threads, default_threads());
  Table table;
  RunCost whole;
  const auto add_step = [&](const std::string& step, const std::string& seeds,
                            const RunCost& cost) {
    table.push_back({{"", "step", step},
                     {"", "seeds", seeds},
                     {"", "time", cost.seconds, duration_text},
                     {"", "memory", cost.memory_bytes, size_text},
                     {"", "disk", cost.disk_bytes, size_text}});
    whole = {whole.seconds + cost.seconds, std::max(whole.memory_bytes, cost.memory_bytes),
             whole.disk_bytes + cost.disk_bytes};
  };

  // By its file: how large each model will be. The screen holds all that it plays in memory.
  std::map<fs::path, double> sizes;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const Model& model = study.models[i];
    const Needs needs = needs_of(model, study.file.parent_path());
    const fs::path& file = trials[i].final_model.file;
    RunCost cost = trials[i].cost;
    if (workshop.is_finished(i)) {
      sizes[fs::absolute(file)] = static_cast<double>(fs::file_size(file));
      add_step(model.name() + " is finished", "", {});
      continue;
    }
    const double inherited =
        model.from ? sizes[fs::absolute(trials[*model.from].final_model.file)] : 0;
    sizes[fs::absolute(file)] = std::max(cost.model_bytes, inherited);
    cost.memory_bytes = std::max(cost.memory_bytes, 2 * inherited);
    // A run keeps a checkpoint beside its model, and a frozen one if it is validated.
    const double copies = model.maker == Maker::kEdit         ? 1
                          : needs.validation.seeds.count != 0 ? 4
                                                              : 3;
    cost.disk_bytes = std::max(cost.disk_bytes, copies * inherited);
    cost.seconds += validation_seconds(model, needs, file, here) * here / job.threads;
    add_step((model.maker == Maker::kEdit ? "edit " : "train ") + model.name(),
             needs.seeds.count != 0 ? to_text(needs.seeds) : "", cost);
  }

  for (const auto& [step, experiment] : games_of(study, trials, job)) {
    const bool is_screen = step == "screen";
    const Players players(experiment, job.allow_protected_seeds);
    RunCost cost{0, static_cast<double>(resident_memory()), 0};
    std::set<fs::path> loaded;
    for (std::size_t i = 0; i < experiment.arms.size() && experiment.games != 0; ++i) {
      const ArmSpec& arm = experiment.arms[i];
      const auto games = static_cast<double>(arm.games.value_or(experiment.games));
      const bool is_made = sizes.contains(arm.policy.weights);
      const Pace pace =
          pace_of(*players.policies()[i], players.settings(), here, kPaceSeconds, is_made);
      cost.seconds += games * pace.seconds_per_game * here / job.threads /
                      (is_screen ? ranks * job.shard.value_or(Shard{}).count : 1);
      constexpr double kBytesPerGame = 600;
      cost.disk_bytes += games * kBytesPerGame;
      if (is_made && loaded.insert(arm.policy.weights).second)
        cost.memory_bytes += sizes[arm.policy.weights];
    }
    add_step(
        step,
        experiment.seeds ? to_text(*experiment.seeds) : counted(experiment.games, "fresh seed"),
        cost);
  }
  return fmt::format(
      "{}The file passes its checks. Expect {} with --threads {}, {} of memory and {} of disk.\n"
      "These are rough: they come from {} seconds of each model's training. Nothing was leased or "
      "kept.\n",
      table_text(table),
      std::isfinite(whole.seconds) ? "up to about " + duration_text(whole.seconds)
                                   : "a time that the plateau rule decides",
      job.threads, size_text(whole.memory_bytes), size_text(whole.disk_bytes), kTrialSeconds);
}

}  // namespace drop7
