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
#include "web/pages/film.h"
#include "web/server/run_summary.h"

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
      !fs::exists(status(kPlanFile + std::string(".zst"))))
    return std::nullopt;
  std::optional<fs::file_time_type> last;
  for (const std::string stem : {kProgressLogName.data(), kPlanFile, kOpeningFile, kJournalFile,
                                 kGamesFile, kResultFile, kSourcesFile}) {
    for (const std::string& name : {stem, stem + ".zst"}) {
      if (!fs::exists(status(name))) continue;
      if (!fs::is_regular_file(status(name))) return std::nullopt;
      last = std::max(last, std::optional(fs::last_write_time(folder / name, unreadable)));
    }
  }
  return last;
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
      runs.insert({sha256_of(bytes_of(folder.string())).substr(0, 16), {folder, name, *changed}});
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

Runs::Found Runs::find(const std::string& id) const {
  const std::map<std::string, Found> runs = scan();
  if (!runs.contains(id)) throw Refusal(Refusal::kNotFound, "there is no such run");
  return runs.at(id);
}

Node Runs::summary(const Found& run) {
  const std::lock_guard lock(mutex_);
  auto& [changed, kept] = summaries_[run.folder];
  if (kept.kind() == Node::Kind::kNull || changed != run.changed) {
    changed = run.changed;
    try {
      kept = run_summary(run.folder);
    } catch (const UserError& error) {
      kept = Node::table({{"kind", "Run"},
                          {"state", "unreadable"},
                          {"answer", error.what()},
                          {"players", Node::list()}});
    }
  }
  Node node = kept;
  node.add("name", run.name);
  node.add("silent_seconds",
           std::chrono::duration<double>(fs::file_time_type::clock::now() - run.changed).count());
  return node;
}

Node Runs::list() {
  const std::map<std::string, Found> found = scan();
  std::vector<std::pair<std::string, Found>> runs(found.begin(), found.end());
  std::ranges::sort(runs, std::greater(), [](const auto& run) { return run.second.changed; });
  Node all = Node::list();
  for (const auto& [id, run] : runs) all.push(summary(run)).add("id", id);
  return all;
}

Node Runs::report(const Call& call) {
  const Found found = find(call.id);
  Node node = summary(found);
  if (holds_training_log(found.folder) || holds_finished_screen(found.folder))
    node.add("html", run_report(found.folder).body.markup());
  return node;
}

Node Runs::review(const Call& call) {
  const fs::path folder = find(call.id).folder;
  const std::size_t arm = call.request.number("arm", 0, kMaxArms - 1);
  Node node;
  engine_.think_long(call.client, [&] {
    const SavedGame game =
        holds_training_log(folder) ? game_of_training(folder) : game_of_arm(folder, arm);
    node = film_and_digits(game);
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
