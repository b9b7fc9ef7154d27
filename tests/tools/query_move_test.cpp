#include <doctest/doctest.h>

#include <fstream>
#include <ostream>

#include "base/text/document.h"
#include "ntuple/model.h"
#include "tests/support/golden.h"
#include "tests/support/program.h"

namespace drop7::testing::query_move_test {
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
  std::string input = "\xef\xbb\xbf# positions\r\nBoard;Next;Rise\r\n;;\r\n";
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
  CHECK(query({"--columns", "2,7"}).refused("a list of columns has digits from 0 to 6"));
  CHECK(query({"--weights", "missing.txt"}).refused("missing.txt"));
  CHECK(query({"--batch"}).refused("--batch"));
  CHECK(run({"query_move", "--arm", "fair-d1", "--board", kBoard}).refused("--next"));
  CHECK(run({"query_move", "--arm", "fare-d1", "--batch"}).refused("did you mean 'fair-d1'"));
  CHECK(run({"query_move", "--arm", "fair-d1", "--batch"}, "\n" + kBoard + " 8 1\n")
            .refused("line 2: the next disc must be 1 to 7"));
}

TEST_CASE("query_move plays best, unless it is given weights alone") {
  const auto policy = [](std::vector<std::string> words) {
    words.insert(words.begin(), {"query_move", "--board", kBoard, "--next", "4", "--rise", "2",
                                 "--format", "json"});
    return parse_json(run(words).out).at("policy").text();
  };
  CHECK(policy({}) == "best (normal)");
  CHECK(
      policy({"--weights", source_path("tests/formats/tables-v1.d7t")}).starts_with("ntuple-d3s7"));
}

TEST_CASE("query_move remembers that large tables are whole, until they change") {
  const TempFolder home;
  Tables tables(Layout("cols"));
  for (EntryStore& table : tables.own) {
    while (table.groups().size() < 20'000) table = table.grown();
  }
  write_tables(home / "large", {tables}, TableFormat::kMapped, false);
  const auto ask = [&] {
    return run(home, {"query_move", "--weights", "large", "--board", kBoard, "--next", "4",
                      "--rise", "2", "--format", "json"});
  };
  const Outcome first = ask();
  CHECK(first.status == 0);
  CHECK(eventually(
      [&] { return ask().status == 0 && std::filesystem::exists(home / ".cache/drop7"); }));
  CHECK(ask().out == first.out);

  // The same file, size and time of writing.
  const auto written = std::filesystem::last_write_time(home / "large");
  std::fstream(home / "large", std::ios::in | std::ios::out).seekp(5'000'000).put('?');
  std::filesystem::last_write_time(home / "large", written);
  CHECK(ask().refused("is damaged"));
}

TEST_CASE("check runs on a weights file, and refuses one that does not load") {
  const Outcome outcome =
      run({"drop7", "check", "--weights", source_path("tests/formats/fair-weights.txt")});
  CHECK(outcome.status == 0);
  CHECK(contains(outcome.out, "leaf: against the plain reference"));
  CHECK(contains(outcome.out, "PASS  fair-d4s3 [model="));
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

}  // namespace drop7::testing::query_move_test
