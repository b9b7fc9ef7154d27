#include "play/ledger/ledger.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "base/runtime/host.h"
#include "base/runtime/parallel.h"
#include "drop7/error.h"
#include "tests/support/temp_folder.h"

namespace drop7::ledger_test {

TEST_CASE("a fresh block avoids what was read, what models know and what is reserved") {
  const testing::TempFolder folder;
  Ledger ledger(folder / "new/ledger");
  ledger.take({"training", "", SeedRange{0x5d000005 + (1 << 24), 10}});
  // All but the twenty seeds that follow drop7-bench's top byte 0x5d.
  const std::vector<SeedRange> avoid = {{0, 0x5d000000}, {0x5e000014, 0xe0000000 - 0x5e000014}};
  std::set<std::uint32_t> starts;
  for (int block = 0; block < 2; ++block)
    starts.insert(ledger.take({"screen", "", {}, 5, avoid}).start);
  CHECK(starts == std::set<std::uint32_t>{0x5e000000, 0x5e00000f});
  CHECK_THROWS_AS(ledger.take({"screen", "", {}, 1, avoid}), UserError);
}

TEST_CASE("fresh blocks do not gather at the ends of the reserved ranges") {
  const testing::TempFolder folder;
  Ledger ledger(folder / "ledger");
  int at_an_end = 0;
  for (int block = 0; block < 200; ++block)
    at_an_end += ledger.reserve({"screen", "", {}, 1}).seeds.start % (1 << 24) < 200 ? 1 : 0;
  CHECK(at_an_end < 3);  // by chance, twice in a billion runs
}

TEST_CASE("a lease follows those that read its seeds first, or hold them for another role") {
  const testing::TempFolder folder;
  Ledger ledger(folder / "ledger");
  ledger.reserve({"screen", "never opened", SeedRange{100, 10}});
  const Lease first = ledger.reserve({"screen", "first", SeedRange{100, 10}});
  CHECK(ledger.open(first).empty());
  ledger.take({"play", "later", SeedRange{109, 1}});
  ledger.take({"play", "beside", SeedRange{110, 1}});
  CHECK(ledger.open(first).empty());
  ledger.reserve({"validation", "set aside", SeedRange{100, 1}});
  std::vector<std::string> purposes;
  for (const Lease& earlier : ledger.open(ledger.reserve({"screen", "", first.seeds})))
    purposes.push_back(earlier.purpose);
  CHECK(purposes == std::vector<std::string>{"first", "later", "set aside"});
}

TEST_CASE("new ledgers hand out different blocks, and say that they are new") {
  struct Notes final : ProgressSink {
    void note(std::string_view line) override { text += line; }
    std::string text;
  } notes;
  const HostScope host({.sink = &notes});
  const testing::TempFolder folder;
  std::set<std::uint32_t> starts;
  for (const char* name : {"a", "b", "c", "d", "e", "f", "g", "h"})
    starts.insert(Ledger(folder / name).take({"screen", "", {}, 9}).start);
  CHECK(starts.size() > 1);
  CHECK(testing::contains(notes.text, "Starting a new ledger"));
  notes.text.clear();
  record_read(folder / "a", {1, 1}, "play", "");
  CHECK(notes.text.empty());
}

TEST_CASE("a team's ledger is writable by the team, and no read goes unrecorded in it") {
  namespace fs = std::filesystem;
  const testing::TempFolder folder;
  const auto is_shared = [&](const char* name) {
    const Ledger ledger(folder / name);
    return (fs::status(folder / name).permissions() & fs::perms::group_write) != fs::perms::none;
  };
  CHECK_FALSE(is_shared("own"));
  fs::permissions(folder.path(), fs::perms::group_all, fs::perm_options::add);
  CHECK(is_shared("team"));
  CHECK_THROWS_WITH(
      record_read("file:" + (folder / "team").string() + "?mode=ro", {1, 1}, "play", ""),
      doctest::Contains("would go unrecorded"));
}

TEST_CASE("concurrent users of a new ledger get blocks that do not overlap") {
  const testing::TempFolder folder;
  std::vector<std::uint32_t> starts(24);
  parallel_for(8, starts.size(), [&](std::uint64_t i) {
    starts[i] = Ledger(folder / "ledger")
                    .take({"screen", "", {}, 10, {{kFirstAllocatedSeed + 240, 0x8f000000}}})
                    .start;
  });
  std::sort(starts.begin(), starts.end());
  for (std::size_t i = 1; i < starts.size(); ++i) CHECK(starts[i] >= starts[i - 1] + 10);
}

TEST_CASE("a file that is not a ledger of this version is refused and left alone") {
  const testing::TempFolder folder;
  CHECK_THROWS_AS(Ledger(folder.write("text", "my notes")), UserError);
  CHECK(folder.read("text") == "my notes");
  Database(folder / "other", "file").query("CREATE TABLE mine (x)");
  CHECK_THROWS_WITH(Ledger(folder / "other"), doctest::Contains("is not a ledger"));
  Ledger(folder / "newer").database().query("PRAGMA user_version = 2");
  CHECK_THROWS_WITH(Ledger(folder / "newer"), doctest::Contains("is newer"));
}

}  // namespace drop7::ledger_test
