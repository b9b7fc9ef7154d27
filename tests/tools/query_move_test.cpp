#include <doctest/doctest.h>

#include <ostream>

#include "base/text/document.h"
#include "tests/support/golden.h"
#include "tests/support/program.h"

namespace drop7::testing {
namespace {

const std::string kBoard = "0000000000000000000003000000560000089700048888988";

Outcome query(std::vector<std::string> more, const std::string& board = kBoard) {
  more.insert(more.begin(),
              {"query_move", "--arm", "fair-d2", "--board", board, "--next", "4", "--rise", "2"});
  return run(more);
}

Node bench(const std::string& policy, const std::string& threads) {
  const Outcome outcome = run({"drop7", "bench", "--policy", policy, "--positions", "4",
                               "--repeats", "1", "--threads", threads, "--format", "json"});
  return parse_json(outcome.out).at("speeds").items().at(0);
}

}  // namespace

TEST_CASE("query_move answers a batch as people save it") {
  std::string input = "\xef\xbb\xbf# positions\r\n";
  std::string expected;
  for (auto row : golden_rows("positions.csv")) {
    input += "\r\n" + row["board"] + "\t" + row["next"] + "  " + row["rise"];
    expected += row["fair_d2s5"] + "\n";
  }
  CHECK(run({"query_move", "--arm", "fair-d2s5", "--batch"}, input).out == expected);
}

TEST_CASE("query_move prints a column, a drawing or JSON, among the given columns") {
  const Node whole = parse_json(query({"--format", "json"}).out);
  const std::int64_t column = whole.at("column").integer();
  CHECK(query({}).out == std::to_string(column) + "\n");
  for (const Node& value : whole.at("values").items()) {
    CHECK(value.real() <= whole.at("values").items().at(column).real());
  }
  const Node limited = parse_json(query({"--format", "json", "--columns", "0,5-6"}).out);
  CHECK(limited.at("values").items().at(4).kind() == Node::Kind::kNull);
  CHECK(limited.at("values").items().at(5).real() == whole.at("values").items().at(5).real());
  CHECK(query({"--columns", "6"}).out == "6\n");
  CHECK(contains(query({"--format", "board"}).out, "| # % 7 . . . 4 |"));
  CHECK(query({}, std::string(49, '8')).out == "-1\n");
}

TEST_CASE("query_move refuses bad input in one line") {
  CHECK(query({}, "1" + std::string(48, '0')).refused("impossible board"));
  CHECK(query({}, "123").refused("49 digits"));
  CHECK(query({"--columns", "2,7"}).refused("not a list of columns"));
  CHECK(query({"--weights", "missing.txt"}).refused("missing.txt"));
  CHECK(query({"--batch"}).refused("--batch"));
  CHECK(run({"query_move", "--arm", "fair-d1", "--board", kBoard}).refused("--next"));
  CHECK(run({"query_move", "--arm", "fare-d1", "--batch"}).refused("did you mean 'fair-d1'"));
  CHECK(run({"query_move", "--arm", "fair-d1", "--batch"}, "\n" + kBoard + " 8 1\n")
            .refused("line 2: the next disc must be 1 to 7"));
}

TEST_CASE("check runs on a weights file, and refuses one that does not load") {
  const Outcome outcome =
      run({"drop7", "check", "--weights", source_path("tests/formats/fair-weights.txt")});
  CHECK(outcome.status == 0);
  CHECK(contains(outcome.out, "PASS  fair leaf: against the plain reference"));
  CHECK(contains(outcome.out, "PASS  fair-d4s3: same on 1 and N threads"));
  CHECK(run({"drop7", "check", "--weights", source_path("CMakeLists.txt")}).refused("line 1"));
  const TempFolder folder;
  CHECK(run({"drop7", "check", "--weights", folder.write("final.d7t", "")}).refused("is empty"));
}

TEST_CASE("a benchmark's signature follows the answers and not the threads") {
  const Node one = bench("fair-d3s7", "1");
  CHECK(one.at("signature").text() == bench("fair-d3s7", "3").at("signature").text());
  CHECK(one.at("signature").text() != bench("fair-d3s6", "1").at("signature").text());
  const Node& counts = one.at("per_decision");
  CHECK(counts.at("distinct").real() <= counts.at("valued").real());
  CHECK(counts.at("valued").real() < counts.at("leaves").real() / 3);
}

}  // namespace drop7::testing
