// The training runs and screens below a folder. A request knows a run only by an id, no link is
// followed, and pages are made afresh from a run's records, so no file is ever passed on.
#pragma once

#include <mutex>

#include "base/files/path.h"
#include "web/server/call.h"
#include "web/server/engine.h"

namespace drop7::web {

// Thread-safe.
class Runs {
 public:
  // Throws UserError unless it is a folder.
  Runs(const fs::path& root, Engine& engine);

  // The latest first.
  Node list();
  Node report(const Call& call);
  // A game of the run's model, or the lowest-scoring game of a screen's `arm`, and its review.
  Node review(const Call& call);

 private:
  struct Found {
    fs::path folder;
    std::string name;
    fs::file_time_type changed;
  };
  std::map<std::string, Found> scan() const;
  Found find(const std::string& id) const;
  Node summary(const Found& run);
  SavedGame game_of_training(const fs::path& folder) const;
  SavedGame game_of_arm(const fs::path& folder, std::size_t arm) const;
  void require_loadable(const fs::path& model) const;

  const fs::path root_;
  Engine& engine_;
  std::mutex mutex_;
  std::map<fs::path, std::pair<fs::file_time_type, Node>> summaries_;
};

}  // namespace drop7::web
