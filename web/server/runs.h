// The training runs and screens below a folder. A request knows a run only by an id, no link is
// followed, and pages are made afresh from a run's records, so no file is ever passed on.
#pragma once

#include <mutex>

#include "base/files/path.h"
#include "web/server/call.h"
#include "web/server/engine.h"
#include "web/server/run_summary.h"

namespace drop7::web {

// Thread-safe.
class Runs {
 public:
  // Throws UserError unless it is a folder.
  Runs(const fs::path& root, Engine& engine);

  // In the order of their folders. Each is a Run of web/client/pages/runs.ts.
  Node list();
  Node report(const Call& call);
  // The curves of the `runs` in the address, with one chart for each kind of curve.
  Node overlay(const Call& call);
  // A game of the run's model, or the lowest-scoring game of a screen's `arm`, and its review.
  Node review(const Call& call);

 private:
  struct Found {
    fs::path folder;
    std::string name;
    fs::file_time_type changed;
  };
  // What was read of a run when its records last changed.
  struct Known {
    std::optional<fs::file_time_type> changed{};
    RunSummary summary{};
    std::string report{};  // once it has been asked for
  };
  std::map<std::string, Found> scan() const;
  static Found find(const std::string& id, const std::map<std::string, Found>& runs);
  RunSummary summary(const Found& run);
  std::string state_of(const Found& run);
  std::string command_of(const Found& run);
  Node steps_of(const Found& study, const std::map<std::string, Found>& runs);
  Node card(const std::string& id, const std::map<std::string, Found>& runs);
  SavedGame game_of_training(const fs::path& folder) const;
  SavedGame game_of_arm(const fs::path& folder, std::size_t arm) const;
  void require_loadable(const fs::path& model) const;

  const fs::path root_;
  Engine& engine_;
  std::mutex mutex_;
  std::map<fs::path, Known> known_;
};

}  // namespace drop7::web
