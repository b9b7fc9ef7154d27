#pragma once

#include <map>
#include <optional>

#include "base/runs/line_journal.h"

namespace drop7 {

// Figures that are worked out once in a run, however often it stops. Thread-safe.
class Memo {
 public:
  // With an empty path, nothing is kept.
  explicit Memo(const fs::path& file = {});

  // `key` is one line, and names all that the figures depend on within the run. Throws Interrupted
  // at the host's stop.
  using Figures = std::vector<double>;
  Figures once(const std::string& key, const std::function<Figures()>& work_out);

 private:
  std::map<std::string, Figures> earlier_;
  std::optional<LineJournal> journal_;
};

}  // namespace drop7
