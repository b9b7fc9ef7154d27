// A screen, from its arms to its verdicts. study/run.h is the way in from a file.
#pragma once

#include "play/cluster.h"
#include "play/job.h"
#include "screen/experiment.h"
#include "screen/records/result.h"

namespace drop7 {

// Its threads are those of each rank.
struct ScreenJob : JobBase {
  fs::path experiment{};
  fs::path out{};
  fs::path ledger{};             // empty for the default
  std::optional<Shard> shard{};  // which gets a folder of its own within `out`
  bool allow_protected_seeds = false;
  bool opens_only = false;  // every shard of that count, which then needs no ledger to play
  bool dry_run = false;     // only check, and say what it would take
  // The outside programs that may start in a dry run, or from a run's own copy of its experiment.
  std::vector<std::string> allowed_commands{};
  // Where outside programs run, if the experiment was written from a file in another folder.
  std::optional<fs::path> programs_folder{};
  std::optional<double> shrink{};  // what every budget is divided by
  std::string command{};           // as it was typed, for the run's records

  void declare(Fields& fields);
  fs::path folder() const { return shard ? out / folder_name(*shard) : out; }
};

struct ScreenResult {
  std::string text;          // for people
  bool is_finished = false;  // which a shard and a dry run are not; only then do the rest hold
  Run run{};
  Result result{};

  // For scripts: result.json, or {"finished": false, "text": ...}.
  Node node() const;
};

// Gives the experiment, with the models and the choices that a record names.
using ReadExperiment = std::function<Experiment(const std::optional<StudyRecord>&)>;

// Runs or resumes the screen, whose `study` has made its models and its choices. MPI ranks other
// than the first get an empty result. Throws UserError, CheckFailure, or Interrupted once every
// finished game is on disk.
ScreenResult play_screen(const ScreenJob& job, const ReadExperiment& read,
                         const std::optional<StudyRecord>& study = {}, const Cluster& cluster = {});

// Joins the shards in `folders` (each a shard's own folder, or the one that holds it) into a
// finished screen in `out`. Throws UserError for a gap, an overlap, mixed plans or mixed players.
ScreenResult merge_shards(const std::vector<fs::path>& folders, const fs::path& out,
                          const fs::path& ledger, int threads);

// A screen's end: the last word on its freshness, its files, and the register.

// Enters the run in the register and writes its files. `shard_leases` are the owners of its shards'
// leases, if it is merged. Of two runs that share a seed under one ledger, only the first to get
// here is fresh.
ScreenResult conclude(Run run, const std::vector<std::string>& shard_leases, const fs::path& folder,
                      const fs::path& ledger, int threads);

// For a run that is finished: changes none of its files, and sees that the ledger knows of it.
ScreenResult recall(const fs::path& folder, const fs::path& ledger, int threads);

}  // namespace drop7
