#include "tools/cli/launch.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "base/runtime/machine.h"
#include "base/runtime/progress.h"
#include "base/text/text.h"
#include "drop7/error.h"
#include "tools/cli/signals.h"

namespace drop7 {
namespace {

std::optional<int> number_in_environment(const char* name) {
  const char* value = std::getenv(name);
  const auto number = parse_unsigned(value != nullptr ? value : "");
  return number ? std::optional<int>(std::min<std::uint64_t>(*number, 1 << 30)) : std::nullopt;
}

struct Place {
  int rank = 0;
  int count = 1;
  bool launched = false;
  bool can_talk = false;
};

// A batch script has SLURM_NTASKS too, but only srun's tasks have the step's count. A program that
// we are a guest of has its own use for its ranks.
Place own_place() {
  if (has_outer_host() || number_in_environment("DROP7_RANKS") == 0) return {};
  if (const auto rank = number_in_environment("OMPI_COMM_WORLD_RANK")) {
    return {*rank, number_in_environment("OMPI_COMM_WORLD_SIZE").value_or(1), true, true};
  }
  if (const auto count = number_in_environment("SLURM_STEP_NUM_TASKS")) {
    return {number_in_environment("SLURM_PROCID").value_or(0), *count, true,
            number_in_environment("PMIX_RANK").has_value()};
  }
  return {};
}

// Slurm binds a task to what was asked for, and mpirun to one core whatever is free.
void note_binding(int threads, int ranks_here) {
  const int share = static_cast<int>(std::thread::hardware_concurrency()) / ranks_here;
  const bool one_core = default_threads() <= 2 && default_threads() < share &&
                        !number_in_environment("SLURM_CPUS_PER_TASK");
  if (!one_core && default_threads() >= threads) return;
  note(
      fmt::format("This rank is bound to {} of the machine's {} cores; for more, give mpirun "
                  "--bind-to none, or srun --cpus-per-task",
                  default_threads(), std::thread::hardware_concurrency()));
}

// Ranks that were not bound apart all see the same cores.
void share_cores(Ranks& ranks, int& threads, bool threads_given) {
  const std::string own = core_set_name();
  const std::vector<std::string> sets = ranks.gather(own);
  const auto here = static_cast<int>(std::ranges::count_if(sets, [&](const std::string& set) {
    return set.starts_with(own.substr(0, own.find(' ') + 1));
  }));
  if (!threads_given)
    threads =
        std::clamp(shared_cores() / static_cast<int>(std::ranges::count(sets, own)), 1, threads);
  if (ranks.rank() == 0) note_binding(threads, here);
}

}  // namespace

bool is_slurm_task() {
  return number_in_environment("SLURM_STEP_NUM_TASKS") &&
         !number_in_environment("OMPI_COMM_WORLD_SIZE");
}

void run_on_first_rank(const std::string& reason, const std::function<void()>& action) {
  const Place place = own_place();
  if (place.rank != 0) return;
  if (place.count > 1)
    note(fmt::format("{}, so only the first of the {} works. DROP7_RANKS=0 runs each on its own.",
                     reason, place.count));
  if (place.launched) note_binding(1, 1);
  action();
}

void spread(int& threads, bool threads_given, const std::function<void(Ranks*)>& action) {
  const Place place = own_place();
  if (place.count == 1 || !place.can_talk || !Ranks::is_built()) {
    return run_on_first_rank(Ranks::is_built()
                                 ? "srun gave the ranks no way to talk (add --mpi=pmix)"
                                 : "This drop7 was built without MPI (install libopenmpi-dev)",
                             [&] { action(nullptr); });
  }
  catch_interrupts();
  Ranks ranks({caught_signal, pass_on_signal});
  share_cores(ranks, threads, threads_given);
  action(&ranks);
}

void spread_games(int& threads, bool threads_given,
                  const std::function<void(const Cluster&)>& action) {
  spread(threads, threads_given, [&](Ranks* ranks) {
    const Cluster cluster = ranks != nullptr ? Cluster(*ranks) : Cluster();
    try {
      action(cluster);
    } catch (const std::exception& error) {
      if (cluster.is_leader()) throw;
      cluster.follow(
          [&](const std::string& /*order*/) -> GamePlayer { throw UserError(error.what()); }, 1);
    }
  });
}

}  // namespace drop7
