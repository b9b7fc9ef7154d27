#include "web/server/runs.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files/sha256.h"
#include "screen/open_screen.h"
#include "screen/records/run_files.h"
#include "search/named/recorded.h"
#include "search/policies.h"
#include "search/spelling.h"
#include "train/report.h"
#include "web/pages/replay_frames.h"

namespace drop7::web {
namespace {

constexpr int kDeepestRun = 8;
constexpr std::uint64_t kLargestModel = 1 << 30;

// When the folder's records last changed. Nothing if it holds no run, or if one of them is a link
// or a pipe.
std::optional<fs::file_time_type> last_change(const fs::path& folder) {
  std::error_code unreadable;
  const auto status = [&](const std::string& name) {
    return fs::symlink_status(folder / name, unreadable);
  };
  if (!fs::exists(status(std::string(kProgressLogName))) && !fs::exists(status(kPlanFile)) &&
      !fs::exists(status(kPlanFile + std::string(".zst"))) && !fs::exists(status(kStudyFile)))
    return std::nullopt;
  std::optional<fs::file_time_type> last;
  for (const std::string stem : {kProgressLogName.data(), kPlanFile, kOpeningFile, kJournalFile,
                                 kGamesFile, kResultFile, kSourcesFile, kStudyFile}) {
    for (const std::string& name : {stem, stem + ".zst"}) {
      if (!fs::exists(status(name))) continue;
      if (!fs::is_regular_file(status(name))) return std::nullopt;
      last = std::max(last, std::optional(fs::last_write_time(folder / name, unreadable)));
    }
  }
  return last;
}

std::string id_of(const fs::path& folder) {
  return sha256_of(bytes_of(folder.string())).substr(0, 16);
}

bool holds_model(const fs::path& folder) {
  return fs::exists(folder / "final.d7t") || fs::exists(folder / "final.d7n");
}

Node curves_node(const std::vector<Curve>& curves) {
  Node all = Node::list();
  for (const Curve& curve : curves) {
    Node points = Node::list();
    for (const ChartPoint& point : curve.points)
      points.push(Node::list(std::array{point.x, point.y}));
    all.push(Node::table({{"name", curve.name}, {"points", points}}));
  }
  return all;
}

fs::path real_folder(const fs::path& folder) {
  if (!fs::is_directory(folder))
    throw UserError(fmt::format("--runs {} is not a folder", folder.string()));
  return fs::canonical(folder);
}

}  // namespace

Runs::Runs(const fs::path& root, Engine& engine) : root_(real_folder(root)), engine_(engine) {}

std::map<std::string, Runs::Found> Runs::scan() const {
  std::map<std::string, Found> runs;
  const std::function<void(const fs::path&, int)> visit = [&](const fs::path& folder, int depth) {
    if (const auto changed = last_change(folder)) {
      const std::string name =
          (depth == 0 ? folder.filename() : folder.lexically_relative(root_)).string();
      runs.insert({id_of(folder), {folder, name, *changed}});
    }
    std::error_code unreadable;
    for (fs::directory_iterator entry(folder, unreadable);
         depth < kDeepestRun && entry != fs::directory_iterator(); entry.increment(unreadable)) {
      if (!entry->is_symlink(unreadable) && entry->is_directory(unreadable))
        visit(entry->path(), depth + 1);
    }
  };
  visit(root_, 0);
  return runs;
}

Runs::Found Runs::find(const std::string& id, const std::map<std::string, Found>& runs) {
  if (!runs.contains(id)) throw Refusal(Refusal::kNotFound, "there is no such run");
  return runs.at(id);
}

RunSummary Runs::summary(const Found& run) {
  const std::lock_guard lock(mutex_);
  Known& known = known_[run.folder];
  if (known.changed != run.changed) {
    known = {run.changed};
    try {
      known.summary = run_summary(run.folder);
    } catch (const UserError& error) {
      known.summary = {.answer = error.what()};
    }
  }
  return known.summary;
}

// A run holds its folder's lock while it goes, and removes the lock's file unless it is killed.
std::string Runs::state_of(const Found& run) {
  const FolderLock lock = look_at_lock(run.folder);
  const RunSummary now = summary(run);
  if (lock == FolderLock::kHeld) return "running";
  if (now.kind.empty()) return "unreadable";
  if (now.is_finished) return "finished";
  return lock == FolderLock::kAbandoned || now.has_no_ending ? "dead" : "paused";
}

// A step of a study or a sweep goes on with the whole.
std::string Runs::command_of(const Found& run) {
  for (fs::path folder = run.folder; folder != root_;) {
    folder = folder.parent_path();
    for (const char* kind : {"study", "sweep"}) {
      if (std::string command = kept_command(folder, kind); !command.empty()) return command;
    }
  }
  return summary(run).command;
}

Node Runs::steps_of(const Found& study, const std::map<std::string, Found>& runs) {
  const RunSummary whole = summary(study);
  Node steps = Node::list();
  for (const StudyStep& step : whole.steps) {
    const fs::path folder = study.folder / step.folder;
    Node& node = steps.push(Node::table({{"name", step.name}}));
    if (const auto run = runs.find(id_of(folder)); run != runs.end()) {
      node.add("id", run->first);
      node.add("state", state_of(run->second));
    } else {
      node.add("state", whole.is_screening || holds_model(folder) ? "finished" : "waiting");
    }
  }
  if (whole.kind == "Study")
    steps.push(Node::table(
        {{"name", "Screen"}, {"state", whole.is_screening ? state_of(study) : "waiting"}}));
  return steps;
}

Node Runs::card(const std::string& id, const std::map<std::string, Found>& runs) {
  constexpr int kChartHeight = 150;
  const Found& run = runs.at(id);
  const RunSummary now = summary(run);
  const std::string state = state_of(run);
  return Node::table({{"id", id},
                      {"name", run.name},
                      {"kind", now.kind},
                      {"state", state},
                      {"answer", now.answer},
                      {"progress", now.progress},
                      {"share", now.share},
                      {"command", state == "paused" || state == "dead" ? command_of(run) : ""},
                      {"caption", now.caption},
                      {"curves", curves_node(now.curves)},
                      {"chart", chart(now.caption, now.curves, kChartHeight).markup()},
                      {"players", Node::list(now.players)},
                      {"steps", steps_of(run, runs)}});
}

Node Runs::list() {
  const std::map<std::string, Found> runs = scan();
  std::map<fs::path, std::string> ids;
  for (const auto& [id, run] : runs) ids[run.folder] = id;
  Node all = Node::list();
  for (const auto& [folder, id] : ids) all.push(card(id, runs));
  return all;
}

Node Runs::report(const Call& call) {
  const std::map<std::string, Found> runs = scan();
  const Found found = find(call.id, runs);
  Node node = card(call.id, runs);
  if (!holds_training_log(found.folder) && !holds_finished_screen(found.folder)) return node;
  const std::lock_guard lock(mutex_);
  std::string& html = known_[found.folder].report;
  if (html.empty()) html = run_report(found.folder).body.markup();
  node.add("html", html);
  return node;
}

Node Runs::overlay(const Call& call) {
  const std::map<std::string, Found> runs = scan();
  std::map<std::string, std::vector<Curve>> by_caption;
  for (const std::string& id : split(call.request.parameter("runs"), ",")) {
    if (!runs.contains(id)) continue;  // it has been moved away
    const RunSummary run = summary(runs.at(id));
    for (const Curve& curve : run.curves)
      by_caption[run.caption].push_back(
          {runs.at(id).name + (curve.name.empty() ? "" : ": " + curve.name), curve.points});
  }
  Html charts;
  for (const auto& [caption, curves] : by_caption) {
    // A single curve gets no legend.
    charts += chart(curves.size() > 1 ? caption : curves[0].name + ": " + caption, curves);
  }
  return Node::table({{"charts", charts.markup()}});
}

Node Runs::review(const Call& call) {
  const fs::path folder = find(call.id, scan()).folder;
  const std::size_t arm = call.request.number("arm", 0, kMaxArms - 1);
  Node node;
  engine_.think_long(call.client, [&] {
    const SavedGame game =
        holds_training_log(folder) ? game_of_training(folder) : game_of_arm(folder, arm);
    node = frames_and_digits(game);
    node.add("review", verdicts_node(engine_.review(game), 0, engine_.judge().info.name));
  });
  return node;
}

void Runs::require_loadable(const fs::path& model) const {
  const fs::path real = fs::weakly_canonical(model);
  if (std::ranges::mismatch(root_, real).in1 != root_.end() || !fs::is_regular_file(real))
    throw Refusal(Refusal::kForbidden, "its model is not a file below --runs: use `drop7 review`");
  if (fs::file_size(real) > kLargestModel)
    throw Refusal(Refusal::kTooLarge,
                  "its model is over " + byte_count_text(kLargestModel) + ": use `drop7 review`");
}

SavedGame Runs::game_of_training(const fs::path& folder) const {
  const fs::path model = folder / model_to_use(read_progress_log(folder / kProgressLogName));
  require_loadable(model);
  const auto policy =
      make_policy({model.extension() == ".d7t" ? "ntuple-direct" : "value-direct", model});
  return game_by(*policy, {.seed = kSpentSeeds.start});
}

SavedGame Runs::game_of_arm(const fs::path& folder, std::size_t arm) const {
  const Run run = parse_run(read_run_files(folder));
  if (arm >= run.arms.size() || run.arms[arm].games.empty())
    throw Refusal(Refusal::kNotFound, "the screen has no such arm");
  const PolicyInfo& record = run.plan.arms.at(arm).policy;
  std::shared_ptr<const Policy> policy;
  for (const Served& served : engine_.policies()) {
    if (same_policy(record, served.info)) policy = served.policy;
  }
  if (!policy) {
    if (is_outside_policy(record.plays))
      throw Refusal(Refusal::kForbidden, "that arm is an outside program: name it with --policy");
    const PolicySpec source = source_of_arm(folder, arm);
    if (!source.weights.empty()) require_loadable(source.weights);
    policy = make_policy(as_recorded(source, record));
  }
  const GameRecord was = std::ranges::min(run.arms[arm].games, {}, &GameRecord::score);
  SavedGame game = game_by(*policy, {.seed = was.seed}, {.move_cap = run.plan.design.move_cap});
  if (game.standing().score() != was.score)
    throw Refusal(
        Refusal::kConflict,
        "that arm does not play its stored game again: it has changed, or does not repeat");
  game.player.name = run.arms[arm].name;
  return game;
}

}  // namespace drop7::web
