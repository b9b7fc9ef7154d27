
#include <doctest/doctest.h>

#include "analysis/regret.h"
#include "play/ledger/ledger.h"
#include "search/policies.h"
#include "tests/support/golden.h"
#include "tests/support/temp_folder.h"

namespace drop7::evidence_test {
namespace {

// Rows of the built-in suite, as if saved and labelled anew.
Suite part(std::size_t first, std::size_t count, bool with_seeds) {
  static const Suite whole = builtin_suite();
  Suite suite{
      "a part", std::to_string(first) + (with_seeds ? "s" : "") + std::to_string(count), {}};
  for (SuitePosition row : std::span(whole.positions).subspan(first, count)) {
    if (!with_seeds) row.seed.reset();
    suite.positions.push_back(row);
  }
  return suite;
}

// Positions that the built-in suite does not have.
Suite altered(Suite suite) {
  for (SuitePosition& row : suite.positions)
    row.position.moves_until_rise = row.position.moves_until_rise % 5 + 1;
  return suite;
}

TEST_CASE("tuning on a suite spends its own seeds and no others") {
  const testing::TempFolder folder;
  Suite suite = part(0, 4, true);
  for (std::size_t i = 0; i < 4; ++i)
    suite.positions[i].seed = std::array{0x60000000, 0x01000001, 0x01000000, 0x01000003}[i];
  record_tuning_on(suite, folder / "ledger", "a test");
  std::vector<SeedRange> spent;
  for (const Lease& lease : Ledger(folder / "ledger").leases()) spent.push_back(lease.seeds);
  CHECK(spent == std::vector<SeedRange>{{0x01000000, 2}, {0x01000003, 1}, {0x60000000, 1}});
  CHECK(suite_read_before(suite, {}, folder / "ledger").size() == 1);
}

TEST_CASE("positions that were tuned on stay spent without their seeds, in part and mirrored") {
  const testing::TempFolder folder;
  const auto is_spent = [&](const Suite& suite) {
    return !suite_read_before(suite, {}, folder / "ledger").empty();
  };
  record_tuning_on(altered(part(0, 200, false)), folder / "ledger", "a test");
  Suite overlapping = altered(part(150, 400, false));
  for (SuitePosition& row : overlapping.positions) row.position = mirrored(row.position);
  CHECK(is_spent(overlapping));
  CHECK_FALSE(is_spent(altered(part(300, 4000, false))));
}

TEST_CASE("the built-in positions are no evidence for best, with their seeds or without") {
  const testing::TempFolder folder;
  const PolicyInfo best = make_policy({"best"})->info();
  CHECK(suite_read_before(part(500, 100, true), best, folder / "ledger").size() == 1);
  CHECK(suite_read_before(part(500, 100, false), best, folder / "ledger").size() == 1);
  CHECK(suite_read_before(altered(part(500, 100, false)), best, folder / "ledger").empty());
}

TEST_CASE("a stored ledger still knows the positions that were tuned on") {
  const testing::TempFolder folder;
  std::filesystem::copy(testing::source_path("tests/formats/tuned-ledger-v1.sqlite"),
                        folder / "ledger");
  const Suite suite = read_suite(testing::source_path("tests/formats/suite-v1.csv"));
  Suite relabelled{"again", "0", suite.positions};
  for (SuitePosition& row : relabelled.positions) row.seed.reset();
  CHECK(suite_read_before(relabelled, {}, folder / "ledger").size() == 1);
}

}  // namespace
}  // namespace drop7::evidence_test
