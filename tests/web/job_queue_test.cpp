#include "web/server/job_queue.h"

#include <doctest/doctest.h>

#include <latch>

#include "base/runtime/host.h"
#include "web/server/http.h"

namespace drop7::testing::job_queue_test {
namespace {

void wait_for_stop() {
  while (!stop_requested()) std::this_thread::yield();
}

TEST_CASE("a queue stops work at its limit of time, and goes on") {
  web::JobQueue queue({1, 2, 2});
  CHECK_THROWS_WITH(queue.run("a", 0, wait_for_stop),
                    "there was no answer within 0 seconds, the limit");
  CHECK_THROWS_WITH(queue.run("a", 60, [] { throw UserError("its own"); }), "its own");
}

TEST_CASE("a queue refuses a client that has enough waiting, and stops all when it closes") {
  web::JobQueue queue({2, 2, 1});
  std::array<std::jthread, 2> askers;
  for (const int i : {0, 1}) {
    const std::string client = std::to_string(i);
    const auto begun = std::make_shared<std::latch>(1);
    askers.at(i) = std::jthread([&queue, client, begun] {
      const auto work = [&] {
        begun->count_down();
        wait_for_stop();
      };
      CHECK_THROWS_WITH(queue.run(client, 600, work), "the server is stopping");
    });
    begun->wait();
    CHECK_THROWS_WITH(queue.run(client, 1, [] {}), "a client may have 1 such questions waiting");
  }
  CHECK_THROWS_WITH(queue.run("third", 1, [] {}), "the engine is busy: ask again in a moment");
  queue.close();
}

TEST_CASE("a queue takes its clients in turn") {
  web::JobQueue queue({1, 9, 9});
  std::latch begun(1);
  std::latch all_have_asked(1);
  std::string order;
  std::vector<std::jthread> askers;
  askers.emplace_back([&] {
    queue.run("a", 600, [&] {
      begun.count_down();
      all_have_asked.wait();
    });
  });
  begun.wait();
  for (const char* client : {"a", "a", "b"}) {
    askers.emplace_back([&, client] { queue.run(client, 600, [&] { order += client; }); });
    while (queue.jobs() != askers.size()) std::this_thread::yield();
  }
  all_have_asked.count_down();
  askers.clear();
  CHECK(order == "baa");
}

}  // namespace
}  // namespace drop7::testing::job_queue_test
