#include <doctest/doctest.h>

#include "analysis/deep_value.h"
#include "analysis/regret.h"
#include "search/policies.h"
#include "tests/support/temp_folder.h"

namespace drop7::suite_test {
namespace {

const std::string kHeader = "board,next,rise,c0,c1,c2,c3,c4,c5,c6";
const std::string kOpening = to_text(opening_position().board);

class AlwaysColumn final : public Policy {
 public:
  explicit AlwaysColumn(int column) : column_(column) {}
  Decision decide_among(const Position& /*position*/, ColumnSet /*allowed*/) const override {
    return {column_};
  }
  PolicyInfo info() const override { return {"always"}; }

 private:
  int column_;
};

TEST_CASE("regret is the best label less the chosen one, from a suite as people save it") {
  const testing::TempFolder folder;
  const Suite suite =
      read_suite(folder.write("s.csv",
                              "\xef\xbb\xbf"
                              "Board, Next,rise,c0,c1,c2,c3,c4,c5,c6,note\r\n\r\n\"" +
                                  kOpening + "\",1,5,0,10,0,40,0,0,0,\"a, \"\"b\"\"\"\r\n" +
                                  kOpening + ",2,4,9,9,1,1,1,1,1\r\n,,,\r\n"));
  const Regrets regrets = regrets_of(AlwaysColumn(1), suite.positions, 2);
  CHECK(mean_loss(regrets.losses).mean == 15);
  CHECK(mean_loss(regrets.losses).standard_error == 15);
  CHECK(mean_loss(regret_differences(regrets, regrets_of(AlwaysColumn(3), suite.positions, 1)))
            .mean == 11);
  CHECK(split_losses(regrets.losses).at(1).bands.at(4).share == 1);
  CHECK_THROWS_WITH(regrets_of(AlwaysColumn(7), suite.positions, 1), doctest::Contains("illegal"));

  write_suite(folder / "again.csv.zst", suite);
  CHECK(read_suite(folder / "again.csv.zst").sha256 == suite.sha256);
}

TEST_CASE("a suite is read by its header's names, and keeps a user's columns") {
  const std::string row = kOpening + ",1,5,0,1.5,2,3,4,5,6\n";
  const std::string sha256 = parse_suite(kHeader + '\n' + row, "s").sha256;
  CHECK(parse_suite("My suite\n\n" + kHeader + '\n' + row + kHeader, "s").sha256 == sha256);
  const testing::TempFolder folder;
  const std::string written = kHeader + ",seed,move,player,labels,index,Note,gain\n" + kOpening +
                              ",1,5,0,1.5,2,3,4,5,6,,,,,0,\"'=a, b\",-3\n";
  for (const char separator : {';', '\t'}) {
    std::string text = "|c6|c5|c4|c3|c2|c1|c0|Note|\"Rise\"|Next|Board|gain\n" +
                       ("0|6|5|4|3|2|1,5|0|=a, b|5|1|" + kOpening + "|-3\n");
    std::ranges::replace(text, '|', separator);
    const Suite suite = parse_suite(text, "s");
    CHECK(suite.sha256 == sha256);
    write_suite(folder / "s.csv", suite);
    CHECK(folder.read("s.csv") == written);
  }
  CHECK(parse_suite("board,next,rise\n" + kOpening + ",1,5", "s", Labels::kIgnored)
            .positions.size() == 1);
}

TEST_CASE("a faulty suite is refused at its line") {
  const auto refuses = [](const std::string& text, const char* cause) {
    CHECK_THROWS_WITH(parse_suite(text, "s"), doctest::Contains(cause));
  };
  refuses("board next rise", "is a header that names");
  refuses(kOpening + ",1,5\n" + kHeader,
          "line 1: a header that names board, next and rise must come");
  refuses(kHeader + ",Next", "two columns are named next");
  refuses(kHeader + std::string(2000, ','), "at most 1,024 cells");
  refuses("board;next;rise;c0\n" + kOpening + ";1;5;12,345", "thousands or decimals");
  refuses("board;next;rise;c0\n" + kOpening + ";1.0;5,0;12.345", "thousands or decimals");
  refuses(kHeader + "\n" + kOpening + ",1,5,1,2,3,4,5,6,7,8", "11 cells");
  refuses(kHeader, "holds no positions");
  refuses(kHeader + "\n\n" + kOpening + ",1,5,1,2,3,4,5,6,", "line 3: c6 has no value");
  refuses(kHeader + "\n8888888,1,5,1,2,3,4,5,6,7", "keep that column as text");
  refuses(kHeader + "\n" + kOpening + ",1,5,1", "--relabel");
}

TEST_CASE("deep values find a cascade that one ply misses, on random numbers of their own") {
  const auto judge = load_leaf({"value"}).leaf;
  const Position tower =
      parse_position("0000000000000070000147000191146078899838888888888", "3", "5");
  const ColumnValues values = deep_values(*judge, tower, Care::kLabel, 1);
  CHECK(best_of(values) == 3);
  CHECK(make_policy({"value-direct"})->decide(tower).column != 3);
  CHECK(deep_values(*judge, mirrored(tower), Care::kLabel, 1)[1] == values[5]);
  CHECK(deep_values(*judge, tower, Care::kLabel, 2) != values);
}

TEST_CASE("the built-in suite is large, and puts quick policies in the order of their scores") {
  const Suite suite = builtin_suite();
  CHECK(suite.positions.size() >= 20'000);
  double worse = 1e9;
  for (const char* name : {"fair-d1s7", "fair-d2s7", "value-direct"}) {
    const double regret =
        mean_loss(
            regrets_of(*make_policy({name}), std::span(suite.positions).first(2000), 2).losses)
            .mean;
    CHECK(regret < std::exchange(worse, regret));
  }
}

}  // namespace
}  // namespace drop7::suite_test
