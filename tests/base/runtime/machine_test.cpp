#include "base/runtime/machine.h"

#include <doctest/doctest.h>

#include <atomic>
#include <vector>

#include "base/runtime/parallel.h"
#include "drop7/error.h"
#include "tests/support/program.h"

namespace drop7::testing::runtime_machine_test {
namespace {

TEST_CASE("the tightest limit on the way down to a control group holds") {
  const TempFolder root;
  root.write("job/cpu.max", "250000 100000\n");
  root.write("job/memory.max", "max\n");
  root.write("job/step/cpu.max", "max 100000\n");
  root.write("job/step/memory.max", "4096\n");
  const GroupLimits limits = group_limits(root.write("v2", "0::/job/step\n"), root.path());
  CHECK(limits.cores == 2.5);
  CHECK(limits.memory_bytes == 4096);

  root.write("cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  root.write("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  const auto version_1 = root.write("v1", "3:cpu,cpuacct:/hidden\n");
  CHECK_FALSE(group_limits(version_1, root.path()).cores);
  root.write("cpu,cpuacct/cpu.cfs_quota_us", "300000\n");
  CHECK(group_limits(version_1, root.path()).cores == 3);
}

TEST_CASE("resident memory follows what is touched") {
  const std::uint64_t before = resident_memory();
  const std::vector<char> touched(64 << 20, 'x');
  CHECK(resident_memory() > before + touched.size() / 2);
  CHECK(memory_limit() > resident_memory());
}

TEST_CASE("as many threads run as are asked for, within the cores and beyond them") {
  for (const int threads : {default_threads(), 2, default_threads() + 1}) {
    std::atomic<int> arrived = 0;
    std::atomic<int> met_the_rest = 0;
    run_workers(threads, [&](int) {
      parallel_for(2, 3, [&](std::uint64_t) { ++arrived; });
      if (eventually([&] { return arrived == 3 * threads; })) ++met_the_rest;
    });
    CHECK(met_the_rest == threads);
  }
}

TEST_CASE("every index is visited once, and an exception reaches the caller") {
  std::vector<int> visits(1000);
  parallel_for(4, visits.size(), [&](std::uint64_t index) { ++visits[index]; });
  CHECK(visits == std::vector<int>(1000, 1));
  parallel_for(4, 0, [](std::uint64_t) { FAIL("there is nothing to visit"); });
  const auto fail_once = [](std::uint64_t index) {
    if (index == 7) throw UserError("seven");
  };
  CHECK_THROWS_WITH(parallel_for(4, std::uint64_t{1} << 60, fail_once), "seven");
}

}  // namespace
}  // namespace drop7::testing::runtime_machine_test
