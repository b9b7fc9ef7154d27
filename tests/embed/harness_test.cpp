#include "embed/harness.h"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "base/files/file.h"
#include "tests/support/screen_fixture.h"

namespace drop7::harness_test {
namespace {

// Sends standard error to a file for as long as it lives.
class CapturedErrors {
 public:
  explicit CapturedErrors(const std::filesystem::path& file)
      : target_(::creat(file.c_str(), 0600)) {
    ::dup2(target_.get(), STDERR_FILENO);
  }
  CapturedErrors(const CapturedErrors&) = delete;
  CapturedErrors& operator=(const CapturedErrors&) = delete;
  ~CapturedErrors() { ::dup2(usual_.get(), STDERR_FILENO); }

 private:
  Descriptor usual_{::dup(STDERR_FILENO)};
  Descriptor target_;
};

auto interrupt_handler() {
  struct sigaction action {};
  sigaction(SIGINT, nullptr, &action);
  return action.sa_handler;
}

struct StopsAtProgress final : ProgressSink {
  void progress(const Progress& /*progress*/) override { source.request_stop(); }
  void note(std::string_view /*line*/) override { ++notes; }

  std::stop_source source;
  std::atomic<int> notes = 0;
};

TEST_CASE("a host stops one screen and runs another to its end, with nothing on standard error") {
  const testing::Lab lab;
  const auto endless = lab.write("endless.toml", "games = 100_000\n[[arm]]\npolicy = 'fair-d2'");
  const auto brief = lab.write("brief.toml", "games = 30" + testing::kTwoArms);
  const auto handler = interrupt_handler();
  StopsAtProgress first;
  StopsAtProgress again;
  ScreenOutcome outcome;
  {
    const CapturedErrors captured(lab / "errors");
    for (StopsAtProgress* sink : {&first, &again}) {
      CHECK_THROWS_AS(Harness({{sink->source.get_token(), sink}, 2, lab.ledger()})
                          .screen(endless, lab / "stopped"),
                      Interrupted);
    }
    outcome = Harness({.threads = 2, .ledger = lab.ledger()}).screen(brief, lab / "whole");
  }
  CHECK(lab.read("errors").empty());
  CHECK(again.notes == 1);  // that it resumes
  CHECK((interrupt_handler() == handler));

  CHECK(outcome.fresh);
  CHECK(outcome.contrasts.at(0).obstacle.empty());
  CHECK(Harness().compare(lab / "whole/games.json", "good", "bad").mean ==
        outcome.contrasts[0].contrast.mean);
}

TEST_CASE("a host plays the published games, unless it has asked to stop") {
  const testing::Lab lab;
  const auto policy = make_policy({"fair-d3s7"});
  std::stop_source source;
  const Harness harness({.host = {source.get_token()}, .ledger = lab.ledger()});
  const GameRecord game = harness.play(*policy, {0xa52f2580, 1}).at(0);
  CHECK(game.score == 200'369);
  CHECK(game.played->columns.size() == 60);
  source.request_stop();
  CHECK_THROWS_AS(harness.play(*policy, {0xa52f2580, 1}), Interrupted);
}

}  // namespace
}  // namespace drop7::harness_test
