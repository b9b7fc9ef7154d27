#include "ledger/ledger.h"

#include <doctest/doctest.h>

#include <algorithm>

#include "base/runtime/parallel.h"
#include "drop7/error.h"
#include "tests/support/temp_folder.h"

namespace drop7 {

TEST_CASE("a fresh block avoids what was read, what models know and what is reserved") {
  const testing::TempFolder folder;
  Ledger ledger(folder / "new/ledger");
  constexpr std::uint32_t kFirst = kFirstAllocatedSeed;
  ledger.take({"training", "", SeedRange{kFirst + 5, 10}});
  CHECK(ledger.take({"screen", "", {}, 6}).start == kFirst + 15);
  CHECK(ledger.take({"screen", "", {}, 5}).start == kFirst);
  CHECK(ledger.take({"screen", "", {}, 2, {{kFirst, 0x0cffffff}}}).start == 0x5e000000);
  CHECK_THROWS_AS(ledger.take({"screen", "", {}, 1, {{0, 0xe0000000}}}), UserError);
}

TEST_CASE("a lease is fresh once, and stays with its owner until it is closed") {
  const testing::TempFolder folder;
  Ledger ledger(folder / "ledger");
  const LeaseRequest request{"screen", "first", SeedRange{100, 10}, 0, {}, "owner"};
  ledger.reserve({"screen", "never opened", SeedRange{100, 10}});
  const Lease lease = ledger.reserve(request);
  CHECK(ledger.open(lease).empty());
  ledger.take({"play", "later", SeedRange{109, 1}});
  ledger.take({"play", "beside", SeedRange{110, 1}});
  CHECK(ledger.open(ledger.reserve(request)).empty());

  ledger.close("owner");
  const std::vector<Lease> earlier = ledger.open(ledger.reserve(request));
  REQUIRE(earlier.size() == 2);
  CHECK(earlier[0].purpose == "first");
  CHECK(earlier[1].purpose == "later");
}

TEST_CASE("concurrent users of a new ledger get blocks that do not overlap") {
  const testing::TempFolder folder;
  std::vector<std::uint32_t> starts(24);
  parallel_for(8, starts.size(), [&](std::uint64_t i) {
    starts[i] = Ledger(folder / "ledger").take({"screen", "", {}, 10}).start;
  });
  std::sort(starts.begin(), starts.end());
  for (std::size_t i = 0; i < starts.size(); ++i) CHECK(starts[i] == kFirstAllocatedSeed + 10 * i);
}

TEST_CASE("a file that is not a ledger of this version is refused and left alone") {
  const testing::TempFolder folder;
  CHECK_THROWS_AS(Ledger(folder.write("text", "my notes")), UserError);
  CHECK(folder.read("text") == "my notes");
  Database(folder / "other").query("CREATE TABLE mine (x)");
  CHECK_THROWS_WITH(Ledger(folder / "other"), doctest::Contains("not a seed ledger"));
  Ledger(folder / "newer").database().query("PRAGMA user_version = 2");
  CHECK_THROWS_WITH(Ledger(folder / "newer"), doctest::Contains("is newer"));
}

}  // namespace drop7
