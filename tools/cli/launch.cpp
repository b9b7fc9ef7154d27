#include "tools/cli/launch.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "base/files/path.h"
#include "base/runtime/machine.h"
#include "base/runtime/progress.h"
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
  int count = 1;  // or 0 if the launcher does not say
  bool launched = false;
  bool is_slurm_task = false;
  const char* obstacle = nullptr;  // to the ranks' talking
};

// A shell under `srun --pty` is the first task of its step, and the others have ended. A step begun
// from that shell inherits the variable, but not the terminal.
bool is_in_slurm_shell() {
  if (std::getenv("SLURM_PTY_PORT") == nullptr || number_in_environment("SLURM_PROCID") > 0)
    return false;
  const int task = number_in_environment("SLURM_TASK_PID").value_or(0);
  std::error_code unknown;
  const fs::path input = fs::read_symlink(fmt::format("/proc/{}/fd/0", task), unknown);
  return task != ::getpid() && (unknown || input.string().starts_with("/dev/pts/"));
}

// An mpirun comes first, since it may run within Slurm. A batch script has SLURM_NTASKS too, but
// only srun's tasks have the step's count.
Place launchers_place() {
  const auto number = number_in_environment;
  if (const auto rank = number("OMPI_COMM_WORLD_RANK"))
    return {*rank, number("OMPI_COMM_WORLD_SIZE").value_or(0), true};
  // srun --mpi=pmi2 sets PMI_RANK as well.
  const auto tasks = number("SLURM_STEP_NUM_TASKS");
  const auto pmi_rank = number("PMI_RANK") ? number("PMI_RANK") : number("PMI_ID");
  if (pmi_rank && (number("MPI_LOCALRANKID") || pmi_rank != number("SLURM_PROCID") ||
                   number("PMI_SIZE") != tasks)) {
    return {*pmi_rank, number("PMI_SIZE").value_or(0), true, false,
            "This mpirun is not Open MPI's, which drop7 needs"};
  }
  if (is_in_slurm_shell()) return {};
  if (tasks) {
    return {number("SLURM_PROCID").value_or(0), *tasks, true, true,
            number("PMIX_RANK") ? nullptr : "srun gave the ranks no way to talk (add --mpi=pmix)"};
  }
  const auto pmix_rank = number("PMIX_RANK");
  return pmix_rank ? Place{*pmix_rank, 0, true} : Place{};
}

// A program that we are a guest of has its own use for its ranks.
Place own_place() {
  const int heeds_ranks = number_in_environment("DROP7_RANKS").value_or(has_outer_host() ? 0 : 1);
  return heeds_ranks != 0 ? launchers_place() : Place{};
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

bool is_slurm_task() { return launchers_place().is_slurm_task; }

void run_on_first_rank(const std::string& reason, const std::function<void()>& action) {
  const Place place = own_place();
  if (place.rank != 0) return;
  if (place.count != 1)
    note(reason + ", so only the first copy works. DROP7_RANKS=0 runs each on its own.");
  if (place.launched) note_binding(1, 1);
  action();
}

void spread(int& threads, bool threads_given, const std::function<void(Ranks*)>& action) {
  const Place place = own_place();
  const char* obstacle = Ranks::is_built()
                             ? place.obstacle
                             : "This drop7 was built without MPI (install libopenmpi-dev)";
  if (place.count == 1 || obstacle != nullptr)
    return run_on_first_rank(obstacle != nullptr ? obstacle : "", [&] { action(nullptr); });
  catch_interrupts();
  Ranks ranks({caught_signal, pass_on_signal});
  // Under a launcher that it does not know, MPI takes each copy for a whole job.
  if (std::ranges::count(ranks.gather(std::to_string(place.rank)), "0") == 0) return;
  if (ranks.count() < place.count && place.rank == 0)
    note(
        fmt::format("MPI joined only {} of the {} copies, and the others do not work. Use the "
                    "launcher of the MPI that drop7 was built with.",
                    ranks.count(), place.count));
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
