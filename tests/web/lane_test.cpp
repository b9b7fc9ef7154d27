#include "web/server/lane.h"

#include <doctest/doctest.h>

#include <latch>

#include "base/runtime/host.h"
#include "web/server/http.h"

namespace drop7::testing::lane_test {
namespace {

void wait_for_stop() {
  while (!stop_requested()) std::this_thread::yield();
}

TEST_CASE("a lane stops work at its limit of time, and goes on") {
  web::Lane lane({1, 2, 2});
  CHECK_THROWS_WITH(lane.run("a", 0, wait_for_stop),
                    "there was no answer within 0 seconds, the limit");
  CHECK_THROWS_WITH(lane.run("a", 60, [] { throw UserError("its own"); }), "its own");
}

TEST_CASE("a lane refuses a client that has enough waiting, and stops all when it closes") {
  web::Lane lane({2, 2, 1});
  std::array<std::jthread, 2> askers;
  for (const int i : {0, 1}) {
    const std::string client = std::to_string(i);
    const auto begun = std::make_shared<std::latch>(1);
    askers.at(i) = std::jthread([&lane, client, begun] {
      const auto work = [&] {
        begun->count_down();
        wait_for_stop();
      };
      CHECK_THROWS_WITH(lane.run(client, 600, work), "the server is stopping");
    });
    begun->wait();
    CHECK_THROWS_WITH(lane.run(client, 1, [] {}), "a client may have 1 such questions waiting");
  }
  CHECK_THROWS_WITH(lane.run("third", 1, [] {}), "the engine is busy: ask again in a moment");
  lane.close();
}

}  // namespace
}  // namespace drop7::testing::lane_test
