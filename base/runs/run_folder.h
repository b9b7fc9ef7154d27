// The folder of any long work. It keeps a record, .drop7-KIND.json, of the files that are the run's
// own, of what each part of the work began with, and of the time spent.
#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "base/files/lock.h"
#include "base/files/path.h"
#include "base/runtime/progress.h"
#include "base/text/document.h"

namespace drop7 {

// Every member throws UserError.
class RunFolder {
 public:
  // Locks the folder and clears away what a killed run left. `files` are all that the run may
  // write, and one that is there is refused unless the run wrote it. `holds_run` vouches for them
  // in a folder with no record. Those that are not there yet are reserved (see ReservedName), so
  // the run replaces none that someone else makes meanwhile.
  RunFolder(const fs::path& folder, const std::string& kind, const std::vector<std::string>& files,
            bool holds_run);
  // A run that has written nothing leaves nothing, not even a folder that it made.
  ~RunFolder();

  fs::path operator/(const std::string& name) const { return place_.path / name; }

  // Takes a file as the run's own: one that is written by other means than base/files/file.h.
  void own(const std::string& name) const;

  // Records all that decides the results of a part of the work. A change is refused only once that
  // part `has_results`.
  void hold_to(const std::string& part, const Node& setup, bool has_results);
  const Node* setup_of(const std::string& part) const { return parts_.find(part); }

  // Records the shell command that goes on with the run, as it was typed in the current folder. It
  // is only ever shown to people. An empty one is not recorded.
  void keep_command(const std::string& command);

  // Over all of the run's pieces. A kill loses those since the last save().
  double seconds() const { return earlier_seconds_ + stopwatch_.seconds(); }
  void save() const;

 private:
  struct Place {
    ~Place();
    fs::path path;
    bool is_new;
  };

  const Place place_;
  const OutputLock lock_;
  const fs::path record_;
  const Stopwatch stopwatch_;
  double earlier_seconds_ = 0;
  Node parts_ = Node::table();
  // These change whenever any thread first writes one of the files.
  mutable std::set<std::string> files_;
  mutable std::map<std::string, ReservedName> reserved_;
  mutable std::recursive_mutex mutex_;
};

// What keep_command() recorded for a run of that kind, or nothing.
std::string kept_command(const fs::path& folder, const std::string& kind);

}  // namespace drop7
