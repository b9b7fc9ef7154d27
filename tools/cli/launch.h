// What a command does when mpirun or srun has started several copies of it.
#pragma once

#include <functional>
#include <string>

#include "base/runtime/ranks.h"
#include "play/cluster.h"
#include "tools/cli/command.h"

namespace drop7 {

// Runs the action in the first copy alone, and there gives the reason in a note.
void run_on_first_rank(const std::string& reason, const std::function<void()>& action);

// Calls `action` on every rank, or on the first alone if they cannot talk to each other. A signal
// that any rank catches stops the first.
void spread(int& threads, bool threads_given, const std::function<void(Ranks* ranks)>& action);

// The same for work that the runner shares out. If the action fails on a rank that follows, as when
// a model does not load there, the leader reports it.
void spread_games(int& threads, bool threads_given,
                  const std::function<void(const Cluster&)>& action);

// Has the command do such a job on every rank, and show the first rank's result.
template <class Settings, class Result, class Show>
void spread_job(Command& command, Settings& job, Result (*work)(Settings, const Cluster&),
                Show show) {
  command.runs_on_every_rank();
  command.run([&job, work, show] {
    spread_games(job.threads, job.given.contains("threads"), [&](const Cluster& cluster) {
      const Result result = work(job, cluster);
      if (cluster.is_leader()) show(result);
    });
  });
}

// Whether srun started this process. Its tasks may be meant to work apart.
bool is_slurm_task();

}  // namespace drop7
