#include "screen/records/publish.h"

#include <doctest/doctest.h>

#include "base/files/file.h"
#include "base/files/sha256.h"
#include "base/text/text.h"
#include "tests/support/golden.h"
#include "tests/support/screen_fixture.h"

namespace drop7::publish_test {
namespace {

namespace fs = std::filesystem;
using doctest::Contains;
using testing::contains;

// Large enough for its games to be compressed.
struct PublishedLab : testing::Lab {
  PublishedLab() {
    start("move_cap = 10\ngames = 40" + testing::kTwoArms, "run");
    fs::create_directories(*this / "run/notes");
    write("run/notes/é, 1.txt", "kept");
    write("run/notes/draft.tmp", "left out");
    publish(*this / "run", files_to_publish(*this / "run", {"*.tmp", "*.html"}), *this / "out");
  }

  std::string faults(const std::string& folder = "out") const {
    return join(verify(*this / folder).faults, "; ");
  }
};

}  // namespace

TEST_CASE("a published folder verifies, and one changed byte anywhere fails it by name") {
  const PublishedLab lab;
  CHECK(lab.faults().empty());
  CHECK(verify(lab / "out").verdicts.size() == 1);
  const std::vector<std::string> files = files_below(lab / "out");
  CHECK(join(files, " ") ==
        "SHA256SUMS games.json.zst manifest.json notes/é, 1.txt opening.json preregistration.json "
        "result.json screened.toml");
  CHECK(contains(lab.read("out/SHA256SUMS"), sha256_of_file(lab / "run/games.json")));
  for (const std::string& name : files) {
    const std::string whole = lab.read("out/" + name);
    for (const std::size_t at : {std::size_t{0}, whole.size() / 2, whole.size() - 1}) {
      std::string changed = whole;
      changed[at] ^= 1;
      lab.write("out/" + name, changed);
      CHECK(contains(lab.faults(), name));
    }
    fs::remove(lab / "out" / name);
    CHECK(contains(lab.faults(), name));
    lab.write("out/" + name, whole);
  }
  lab.write("out/extra", "");
  CHECK(lab.faults() == "extra is not in the manifest");
}

TEST_CASE("a result that does not follow from its games is neither verified nor published") {
  const PublishedLab lab;
  std::string result = lab.read("run/result.json");
  result.insert(result.find("\"wins\": ") + 8, "9");
  lab.write("run/result.json", result);
  CHECK(contains(lab.faults("run"), "result.json: contrasts[0].wins does not follow"));
  CHECK_THROWS_WITH(publish(lab / "run", files_to_publish(lab / "run", {}), lab / "again"),
                    Contains("does not verify"));
  CHECK_FALSE(fs::exists(lab / "again"));
}

TEST_CASE("publishing refuses to overwrite, to drop the games, or to pack an unfinished screen") {
  const PublishedLab lab;
  CHECK_THROWS_WITH(publish(lab / "run", files_to_publish(lab / "run", {}), lab / "out"),
                    Contains("is there already"));
  CHECK_THROWS_WITH(files_to_publish(lab / "run", {"games.*"}), Contains("cannot be excluded"));
  CHECK(files_to_publish(lab / "run", {"notes/", "*.html"}).size() == 5);
  fs::remove(lab / "run/result.json");
  CHECK_THROWS_WITH(files_to_publish(lab / "run", {}), Contains("unfinished"));
  CHECK_THROWS_AS(parse_manifest(manifest_json({{"../outside"}})), UserError);
}

TEST_CASE("the stored sample of a published screen still verifies") {
  const Verification verification = verify(testing::source_path("tests/formats/published-v1"));
  CHECK(join(verification.faults, "; ").empty());
  CHECK(verification.verdicts.size() == 1);
}

}  // namespace drop7::publish_test
