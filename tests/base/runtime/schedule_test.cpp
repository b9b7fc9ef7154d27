#include "base/runtime/schedule.h"

#include <doctest/doctest.h>

#include "base/runtime/parallel.h"

namespace drop7 {
namespace {

TEST_CASE("a schedule holds the outermost tasks, and ends with the longest of them") {
  const ScheduleRecorder recorder;
  parallel_for(1, 3,
               [](std::uint64_t /*task*/) { parallel_for(1, 5, [](std::uint64_t /*inner*/) {}); });
  REQUIRE(recorder.so_far().sections.size() == 1);
  CHECK(recorder.so_far().sections.front().size() == 3);

  const ScheduleRecorder::Schedule schedule{12, {{1, 1, 4}, {2, 2}}};
  CHECK(schedule.serial_seconds() == 2);
  CHECK(schedule.seconds_on(1, 0) == 12);
  CHECK(schedule.seconds_on(2, 0.5) == 2 + 5 + 2 + 1);
}

}  // namespace
}  // namespace drop7
