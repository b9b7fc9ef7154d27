#include "base/runtime/machine.h"

#include <fmt/format.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include "base/files/file.h"
#include "base/text/text.h"
#include "drop7/error.h"

namespace drop7 {
namespace {

// The words of a kernel file; none if this system lacks it.
std::vector<std::string> words_of(const fs::path& file, std::string_view separators = " \t\n") {
  if (::access(file.c_str(), R_OK) != 0) return {};
  try {
    return split(read_file(file), separators);
  } catch (const UserError&) {
    return {};
  }
}

// Nothing for the kernel's ways of saying that there is no limit: "max" and -1.
std::optional<double> number_in(const fs::path& file, std::size_t word = 0) {
  const auto words = words_of(file);
  const auto number = word < words.size() ? parse_real(words[word]) : std::nullopt;
  return number && *number > 0 ? number : std::nullopt;
}

// From a line like "MemAvailable: 123 kB"; 0 if there is none.
double bytes_in(const fs::path& file, std::string_view key) {
  const auto words = words_of(file);
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    if (words[i] == key) return 1024 * parse_real(words[i + 1]).value_or(0);
  }
  return 0;
}

void tighten(std::optional<double>& limit, std::optional<double> other) {
  if (other && (!limit || *other < *limit)) limit = other;
}

std::optional<double> ratio(std::optional<double> quota, std::optional<double> period) {
  return quota && period ? std::optional(*quota / *period) : std::nullopt;
}

void read_group(const fs::path& group, GroupLimits& limits) {
  tighten(limits.cores, ratio(number_in(group / "cpu.max"), number_in(group / "cpu.max", 1)));
  tighten(limits.cores,
          ratio(number_in(group / "cpu.cfs_quota_us"), number_in(group / "cpu.cfs_period_us")));
  tighten(limits.memory_bytes, number_in(group / "memory.max"));
  tighten(limits.memory_bytes, number_in(group / "memory.limit_in_bytes"));
}

// A cluster need not enforce what it allocates.
int within_allocation(double cores, const char* variable) {
  const char* allocated = std::getenv(variable);
  cores = std::min(cores, parse_real(allocated != nullptr ? allocated : "").value_or(cores));
  return static_cast<int>(std::clamp<double>(cores, 1, kMaxThreads));
}

int count_cores() {
  cpu_set_t allowed;
  double cores = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : static_cast<int>(std::thread::hardware_concurrency());
  cores = std::min(cores, std::ceil(group_limits().cores.value_or(cores)));
  return within_allocation(cores, "SLURM_CPUS_ON_NODE");
}

std::string host_name() {
  utsname system{};
  return ::uname(&system) == 0 ? system.nodename : "";
}

// What follows `key` and a colon, on the first line that has it.
std::string entry_in(const fs::path& file, std::string_view key) {
  for (const std::string& line : words_of(file, "\n")) {
    if (line.starts_with(key))
      return std::string(trim(std::string_view(line).substr(line.find(':') + 1)));
  }
  return "unknown";
}

}  // namespace

GroupLimits group_limits(const fs::path& membership, const fs::path& mount) {
  GroupLimits limits;
  for (const std::string& line : words_of(membership, "\n")) {  // ID:CONTROLLERS:PATH
    const std::size_t first = line.find(':');
    const std::size_t second = line.find(':', first + 1);
    if (second == std::string::npos) continue;
    fs::path group = mount / line.substr(first + 1, second - first - 1);
    read_group(group, limits);
    for (const std::string& step : split(line.substr(second + 1), "/")) {
      read_group(group /= step, limits);
    }
  }
  return limits;
}

int shared_cores() {
  static const int cores = count_cores();
  return cores;
}

int default_threads() { return within_allocation(shared_cores(), "SLURM_CPUS_PER_TASK"); }

std::string core_set_name() {
  return host_name() + " " + entry_in("/proc/self/status", "Cpus_allowed_list");
}

std::string machine_text() {
  return fmt::format("{}: {}, {} of {} cores, {}", host_name(),
                     entry_in("/proc/cpuinfo", "model name"), default_threads(),
                     std::thread::hardware_concurrency(), byte_count_text(memory_limit()));
}

std::optional<std::uint64_t> address_space_left() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return std::nullopt;
  const auto used = static_cast<std::uint64_t>(number_in("/proc/self/statm").value_or(0)) *
                    ::sysconf(_SC_PAGESIZE);
  return limit.rlim_cur - std::min<std::uint64_t>(limit.rlim_cur, used);
}

std::uint64_t memory_limit() {
  const double available = bytes_in("/proc/meminfo", "MemAvailable:");
  std::optional<double> limit =
      available > 0 ? available + resident_memory()
                    : static_cast<double>(::sysconf(_SC_PHYS_PAGES)) * ::sysconf(_SC_PAGESIZE);
  tighten(limit, group_limits().memory_bytes);
  if (const auto left = address_space_left()) tighten(limit, resident_memory() + *left);
  return static_cast<std::uint64_t>(*limit);
}

std::uint64_t resident_memory() {
  const double pages =
      number_in("/proc/self/statm", 1).value_or(0) - number_in("/proc/self/statm", 2).value_or(0);
  return static_cast<std::uint64_t>(std::max(pages, 0.0)) * ::sysconf(_SC_PAGESIZE);
}

}  // namespace drop7
