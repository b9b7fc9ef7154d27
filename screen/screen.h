#pragma once

// A whole screen, from its experiment file to its verdicts.

#include <optional>
#include <string>
#include <vector>

#include "base/files/path.h"
#include "play/cluster.h"
#include "play/shard.h"

namespace drop7 {

struct ScreenSettings {
  fs::path experiment;
  fs::path out;
  fs::path ledger{};             // empty for the default
  std::optional<Shard> shard{};  // which gets a folder of its own within `out`
  int threads = 1;               // on each rank
  bool allow_protected_seeds = false;
  bool opens_only = false;  // every shard of that count, which then needs no ledger to play
  bool dry_run = false;     // only check, and say what it would take
  // Where outside programs run, if the experiment was written from a file in another folder.
  std::optional<fs::path> programs_folder{};

  fs::path folder() const { return shard ? out / folder_name(*shard) : out; }
};

// Runs or resumes the screen, and returns what to print: nothing on MPI ranks other than the first.
// Throws UserError, GateFailure, or Interrupted once every finished game is on disk.
std::string run_screen(const ScreenSettings& settings, const Cluster& cluster = {});

// Joins the shards in `folders` (each a shard's own folder, or the one that holds it) into a
// finished screen in `out`, and returns the result as text. Throws UserError for a gap, an overlap,
// mixed plans or mixed players.
std::string merge_shards(const std::vector<fs::path>& folders, const fs::path& out,
                         const fs::path& ledger, int threads);

}  // namespace drop7
