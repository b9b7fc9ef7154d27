#include "screen/report.h"

#include <doctest/doctest.h>

#include "base/text/text.h"
#include "tests/support/golden.h"
#include "tests/support/temp_folder.h"
#include "train/report.h"

namespace drop7::testing::report_test {
namespace {

constexpr const char* kHostileName = "</script><img src=x onerror='a'>";

void check_page(const std::string& page) {
  for (const std::string unwanted : {"<script", "<img", "nan", "inf,", "inf'", "http:", "https:"}) {
    CAPTURE(unwanted);
    CHECK_FALSE(contains(page, unwanted));
  }
}

std::string report_on(std::uint32_t games) {
  Run run;
  run.plan.seeds = {0x01000000, games};
  run.plan.design.name = kHostileName;
  run.plan.design.contrasts = {{kHostileName, {kHostileName}, {"plain"}}};
  run.opening.read_before = {kHostileName};
  for (const char* name : {kHostileName, "plain"}) {
    run.plan.arms.push_back({name, {name, "0123abcd"}});
    ArmGames arm{name};
    for (std::uint32_t i = 0; i < games; ++i) {
      arm.games.push_back(
          {.seed = run.plan.seeds[i], .score = run.arms.empty() ? 5000 + i : 1000, .moves = 30});
    }
    run.arms.push_back(arm);
  }
  return page_file(screen_report(run, analyse(run)));
}

TEST_CASE("a screen's report gives the verdict, and keeps names as text") {
  const std::string page = report_on(11);
  check_page(page);
  CHECK(contains(page, "&lt;/script&gt;&lt;img src=x onerror=&#39;a&#39;&gt;"));
  CHECK(contains(page, ">supported<"));
  CHECK(contains(page, "+4,005"));
  CHECK(contains(page,
                 "beats plain by 4,005 points a game (11 games, raw scores), but is not adopted"));
  CHECK(contains(page, "Not fresh evidence"));
  CHECK(contains(page, "0123abcd"));
}

TEST_CASE("a report on no games, or one, has no winner") {
  for (const std::uint32_t games : {0, 1}) {
    const std::string page = report_on(games);
    check_page(page);
    CHECK(contains(page, ">inconclusive<"));
  }
}

TEST_CASE("a censored game leaves the survival curve without lowering it") {
  const std::vector<GameRecord> games = {
      {.moves = 10}, {.moves = 20, .censored = true}, {.moves = 30}, {.moves = 40}};
  std::string corners;
  for (const ChartPoint& point : survival_curve(games))
    corners += short_number(point.x) + ":" + short_number(point.y) + " ";
  CHECK(corners == "0:100 10:100 10:75 20:75 20:75 30:75 30:37.5 40:37.5 40:0 ");
}

TEST_CASE("an axis has round ticks that span its values") {
  CHECK(Axis({-1'234, 41'000}).ticks() == std::vector<double>{-1e4, 0, 1e4, 2e4, 3e4, 4e4, 5e4});
  CHECK(Axis({7, 7}).ticks().size() >= 2);
}

TEST_CASE("a training report marks the frozen point") {
  const TempFolder folder;
  std::filesystem::copy(source_path("tests/formats/training-v1"), folder.path());
  const std::string page = page_file(training_report(folder.path()));
  check_page(page);
  CHECK(contains(page, "2<b class='good'> frozen</b>"));
  CHECK(contains(page, "+150,000 ± 2,500<small>16 games, raw scores"));
}

}  // namespace
}  // namespace drop7::testing::report_test
