#pragma once

// What the machine, or the container, lets this process use.

#include <cstdint>
#include <optional>
#include <string>

#include "base/files/path.h"

namespace drop7 {

constexpr int kMaxThreads = 1024;

// The cores that the affinity mask, any control group's quota and any Slurm allocation allow.
int default_threads();
// The same, but with the whole of the allocation on this node, for the ranks here to share.
int shared_cores();

// The host's name and the affinity mask: alike for processes that compete for the same cores.
std::string core_set_name();

// For a record, like "node7: AMD EPYC 9334, 32 of 64 cores, 250 GiB".
std::string machine_text();

// Bytes that this process could hold in all: what it has and what is free, within any control
// group's limit and its own address-space limit.
std::uint64_t memory_limit();
// Under `ulimit -v`. Libraries, stacks and reservations count against that, though they are not
// held.
std::optional<std::uint64_t> address_space_left();

// Bytes that it holds and the kernel cannot drop, so not counting mapped files.
std::uint64_t resident_memory();

// The tightest limits on the process's control group (version 1 or 2) and those above it.
struct GroupLimits {
  std::optional<double> cores;
  std::optional<double> memory_bytes;
};
GroupLimits group_limits(const fs::path& membership = "/proc/self/cgroup",
                         const fs::path& mount = "/sys/fs/cgroup");

}  // namespace drop7
