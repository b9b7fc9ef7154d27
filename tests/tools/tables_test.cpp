#include <doctest/doctest.h>

#include <csignal>

#include "base/text/document.h"
#include "base/text/text.h"
#include "search/registry.h"
#include "tests/support/golden.h"
#include "tests/support/program.h"

namespace drop7::testing::tables_test {
namespace {

const std::string kTrain =
    "train tables --layout win23 --seeds-start 0x01000000 --seeds-count 1e5 --threads 1 ";

Outcome drop7(const TempFolder& home, const std::string& words) {
  return run(home, split("drop7 " + words));
}

Node info_of(const TempFolder& home, const std::string& file) {
  return parse_json(drop7(home, "tables info --format json " + file).out);
}

TEST_CASE("a run that is killed, and then finds the disk full, ends as an unbroken one does") {
  const TempFolder home;
  Process killed(home,
                 split("drop7 " + kTrain + "--moves 1e12 --checkpoint-every 500 --out broken"));
  REQUIRE(eventually([&] { return std::filesystem::exists(home / "broken/checkpoint.d7t"); }));
  killed.signal(SIGKILL);
  killed.wait();
  const std::int64_t reached = info_of(home, "broken/checkpoint.d7t").at("moves_trained").integer();
  const std::string rest = kTrain + "--moves " + std::to_string(reached + 3000);

  const std::string cramped = "ulimit -f 64; exec \"$0\" " + rest + " --resume --out broken";
  const Outcome full = run(home, {"sh", "-c", cramped, program_path("drop7")});
  CHECK(full.status == 2);
  CHECK(contains(full.err, "cannot write"));

  CHECK(drop7(home, rest + " --resume --out broken").status == 0);
  CHECK(drop7(home, rest + " --out unbroken").status == 0);
  CHECK((home.read("broken/final.d7t") == home.read("unbroken/final.d7t")));
}

TEST_CASE("tables are converted, promoted and edited, and no file is replaced unasked") {
  const TempFolder home;
  std::filesystem::copy_file(source_path("tests/formats/tables-v1.d7t"), home / "a.d7t");
  const Node source = info_of(home, "a.d7t");
  CHECK(drop7(home, "tables convert a.d7t --out a.zst")
            .out.starts_with(source.at("published_sha256").text()));
  CHECK(drop7(home, "tables convert a.d7t --out a.zst").refused("--force"));
  CHECK(drop7(home, "tables convert a.d7t --out a.txt").refused("--to"));
  CHECK(drop7(home, "tables convert a.d7t --out b.d7t --accumulators").refused("no accumulators"));

  CHECK(drop7(home, "tables promote a.d7t --fill occ5 --out b.d7t").status == 0);
  CHECK(drop7(home, "tables promote b.d7t --fill hgt5 --out c.d7t").refused("cannot be promoted"));
  CHECK(drop7(home, "tables edit b.d7t --out c.d7t").refused("--edit or --price"));
  CHECK(drop7(home, "tables edit b.d7t --price 2 --out c.d7t").refused("--price"));
  CHECK(drop7(home, "tables edit b.d7t --price 0 --out c.d7t").status == 0);
  CHECK(drop7(home, "tables edit b.d7t --edit zeroed --out d.d7t").status == 0);
  CHECK((home.read("c.d7t") == home.read("d.d7t")));
  for (const std::string first : {"--price 0.5", "--edit classmean"}) {
    for (const std::string out : {"e.d7t", "e.zst"}) {
      REQUIRE(drop7(home, join({"tables edit a.d7t --force --out", out, first}, " ")).status == 0);
      CHECK(drop7(home, "tables edit --edit zeroed --out f.d7t " + out).refused("edited already"));
    }
  }
  CHECK(drop7(home, "tables edit a.zst --edit zeroed --out f.d7t").status == 0);
  const Node edited = info_of(home, "c.d7t");
  CHECK(edited.at("layout").text() == "win23,phase=none,fill=occ5");
  CHECK(edited.at("stored").integer() <= source.at("stored").integer());
  CHECK(edited.at("seeds_read").items().at(0).text() == "0x01000000:1");
}

TEST_CASE("tables of one's own are taught, drawn, grown, checked and priced") {
  const TempFolder home;
  const std::string train = "train tables --teacher best --threads 1 ";
  const std::string layout = "--layout shape=x../xxx+levels=0-1,cols,mirror,fill=occ:15:25";
  REQUIRE(drop7(home, train + layout + " --moves 2000 --out a").status == 0);
  CHECK(contains(drop7(home, "tables info a").out, "    x . .\n    x x x\n"));
  CHECK(drop7(home, train + "--layout cols --init-from a/final.d7t --moves 9 --out b")
            .refused("lacks shape"));
  CHECK(drop7(home, "train tables --teacher fair --moves 9 --out b").refused("points to come"));
  CHECK(drop7(home, "train tables --teacher value-d2 --moves 9 --out b").refused("name value"));
  CHECK(drop7(home, "train tables --resume --teacher value --teacher-weights " +
                        source_path("tests/formats/value-v1.d7n").string() + " --out a")
            .refused("has changed"));
  REQUIRE(drop7(home, train + layout + ",heights3+risen --init-from a --moves 99 --out b").status ==
          0);
  CHECK(drop7(home, "check --weights b").status == 0);

  const auto games = [&](const std::string& player) {
    return drop7(home, "play --seeds 0x01000000:3 --format csv --policy ntuple-d2s3 " + player).out;
  };
  REQUIRE(drop7(home, "tables edit b --edit zeroed --out zeroed.d7t").status == 0);
  CHECK(games("--weights b --set untouched=0") == games("--weights zeroed.d7t"));
  CHECK(games("--weights b --set untouched=0") != games("--weights b"));
  CHECK(drop7(home, "play --games 1 --policy ntuple-d1 --weights zeroed.d7t --set untouched=1")
            .refused("edited already"));

  const Node fill = parse_json(drop7(home, "tables fill a --policy ntuple-d2s3 --format json").out);
  const double share = fill.at("search").at("untouched_read_share").real();
  CHECK((share > 0 && share < 1));
  CHECK(fill.at("fill").items().at(0).at("reads").integer() > 0);
}

}  // namespace
}  // namespace drop7::testing::tables_test
