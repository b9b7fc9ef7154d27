#include "base/runs/keyed_journal.h"

#include <doctest/doctest.h>

#include "tests/support/golden.h"
#include "tests/support/temp_folder.h"

namespace drop7::keyed_journal_test {
namespace {

using testing::TempFolder;

TEST_CASE("a journal gives back the latest entry of each key, and works out figures once") {
  const TempFolder folder;
  int calls = 0;
  const auto work_out = [&] { return std::vector{0.1, static_cast<double>(++calls)}; };
  {
    KeyedJournal journal(folder / "j");
    CHECK_FALSE(fs::exists(folder / "j"));
    journal.add("a key", "first");
    journal.add("a key", "second value");
    journal.once("figures", work_out);
  }
  KeyedJournal journal(folder / "j");
  CHECK(journal.find("a key") == "second value");
  CHECK(journal.find("a") == std::nullopt);
  CHECK(journal.once("figures", work_out) == std::vector{0.1, 1.0});
}

TEST_CASE("no flipped bit and no cut changes what a journal gives back") {
  const TempFolder folder;
  {
    KeyedJournal journal(folder / "j");
    for (const std::string key : {"0", "1", "2"}) journal.add(key, "value " + key);
  }
  const std::string whole = folder.read("j");
  for (std::size_t at = whole.find('\n') + 1; at < whole.size(); ++at) {
    std::string flipped = whole;
    flipped[at] ^= 1 << at % 8;
    for (const std::string& damaged : {flipped, whole.substr(0, at)}) {
      KeyedJournal(folder.write("j", damaged)).add("3", "value 3");
      const KeyedJournal journal(folder / "j");
      int found = 0;
      for (const std::string key : {"0", "1", "2", "3"}) {
        found += static_cast<int>(journal.has(key));
        CHECK(journal.find(key).value_or("value " + key) == "value " + key);
      }
      CHECK(journal.has("3"));
      CHECK((found < 4 && (found >= 2 || damaged != flipped)));
    }
  }
}

TEST_CASE("each journal of version 1 is rewritten with keys, and one of version 2 opens") {
  const TempFolder folder;
  const std::pair<const char*, const char*> samples[] = {
      {"unfinished-suite-v1/games.journal", "0x01000001"},
      {"unfinished-suite-v1/figures.journal",
       "0000000000000000000000000000000000000000008888888 7 5"},
      {"stopped-rollout-v2/trials.journal", "3 0x00000001"},
      {"stopped-rollout-v3/trials.journal", "3 0x00000001"}};
  for (const auto& [sample, key] : samples) {
    const std::string stored =
        read_file(testing::source_path(std::string("tests/formats/") + sample));
    const std::string value = KeyedJournal(folder.write("j", stored)).find(key).value_or("missing");
    CHECK(testing::contains(stored, value));
    CHECK(folder.read("j").starts_with(R"({"format": "drop7-journal", "version": 2)"));
  }
}

}  // namespace
}  // namespace drop7::keyed_journal_test
