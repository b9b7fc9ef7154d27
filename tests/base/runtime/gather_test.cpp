#include "base/runtime/gather.h"

#include <doctest/doctest.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <numeric>
#include <vector>

#include "drop7/error.h"

namespace drop7::runtime_gather_test {
namespace {

class Doubler final : public GatheredCall {
 public:
  Doubler() : GatheredCall(32) {}

  int operator()(int number) const {
    int answer = 0;
    call({&number, &answer, 1});
    return answer;
  }

  void serve(std::span<const Request> requests) const override {
    ++calls;
    for (const Request& request : requests) {
      const int number = *static_cast<const int*>(request.questions);
      if (number < 0) throw UserError("negative");
      *static_cast<int*>(request.answers) = 2 * number;
    }
  }

  mutable std::atomic<int> calls = 0;
};

TEST_CASE("gathered work gets its own answers from each service, in few calls") {
  for (const int threads : {1, 3}) {
    const std::array<Doubler, 2> services;
    std::vector<int> results(640);
    gathering_for(threads, results.size(), [&](std::uint64_t i) {
      results[i] = static_cast<int>(i);
      for (std::uint64_t step = 0; step < i % 4; ++step)
        results[i] = services[(i + step) % 2](results[i]);
    });
    for (int i = 0; i < 640; ++i) REQUIRE(results[i] == i << i % 4);
    if (threads == 1) CHECK(services[0].calls + services[1].calls < 960 / 10);
  }
}

bool is_on_own_stack() {
  pthread_attr_t attributes;
  pthread_getattr_np(pthread_self(), &attributes);
  void* start = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &start, &size);
  pthread_attr_destroy(&attributes);
  return reinterpret_cast<std::uintptr_t>(&size) - reinterpret_cast<std::uintptr_t>(start) < size;
}

TEST_CASE("work that needs the thread's own stack gets it, from any depth of gathering") {
  const Doubler doubler;
  int elsewhere = 0;
  int at_home = 0;
  gathering_for(1, 4, [&](std::uint64_t /*outer*/) {
    doubler(1);
    gathering_for(1, 4, [&](std::uint64_t /*inner*/) {
      doubler(1);
      elsewhere += is_on_own_stack() ? 0 : 1;
      on_own_stack([&] { at_home += is_on_own_stack() && doubler(2) == 4 ? 1 : 0; });
      CHECK_THROWS_WITH(on_own_stack([&] { doubler(-1); }), "negative");
    });
  });
  CHECK(elsewhere == 15);
  CHECK(at_home == 16);
}

TEST_CASE("a failing call unwinds every piece of work, and none gets past it") {
  const Doubler doubler;
  const auto alive = std::make_shared<int>();
  int finished = 0;
  const auto work = [&](std::uint64_t i) {
    const std::vector<std::shared_ptr<int>> held = {alive};
    doubler(i == 40 ? -1 : 1);
    ++finished;
  };
  CHECK_THROWS_WITH(gathering_for(1, 1000, work), "negative");
  CHECK(finished == 32);
  CHECK(alive.use_count() == 1);
  CHECK(doubler(4) == 8);
}

}  // namespace
}  // namespace drop7::runtime_gather_test
