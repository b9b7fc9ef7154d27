#include "screen/records/publish.h"

#include <doctest/doctest.h>

#include "base/files/compression.h"
#include "base/files/file.h"
#include "base/files/sha256.h"
#include "base/text/text.h"
#include "search/policies.h"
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
    publish(*this / "run", {"*.tmp", "*.html"}, *this / "out");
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
  CHECK_THROWS_WITH(publish(lab / "run", {}, lab / "again"), Contains("does not verify"));
  CHECK_FALSE(fs::exists(lab / "again"));
}

TEST_CASE("publishing refuses to overwrite, to drop the games, or to pack an unfinished screen") {
  const PublishedLab lab;
  CHECK_THROWS_WITH(publish(lab / "run", {}, lab / "out"), Contains("is there already"));
  CHECK_THROWS_WITH(publish(lab / "run", {"games.*"}, {}), Contains("cannot be excluded"));
  CHECK(publish(lab / "run", {"notes/", "*.html"}, {}).sizes.size() == 7);
  fs::remove(lab / "run/result.json");
  CHECK_THROWS_WITH(publish(lab / "run", {}, {}), Contains("unfinished"));
  CHECK_THROWS_AS(from_node<Manifest>(to_node(Manifest{{{"../outside"}}})), UserError);
}

TEST_CASE("an absolute path is cut to its last part, and other slashes stay") {
  CHECK(without_absolute_paths(R"(/usr/bin/x --in=/home/é/a.d7l "/a/b/" 'd7p:/a/b c/d' (/a/b))") ==
        R"(x --in=a.d7l "" 'd7p:b c/d' (b))");
  CHECK(without_absolute_paths(R"("/bin/x run --in a/b '/my files (2)/c' /d/e")") ==
        R"("x run --in a/b 'c' e")");
  CHECK(without_absolute_paths(
            R"("/Ada's work/kids' games/a" '/Ada'\\''s work/x/b' ['/a/c', 'd/e'])") ==
        R"("a" 'b' ['c', 'd/e'])");
  for (const char* kept :
       {"runs/a/b", "https://a.org/b/c", "1/2 a / b", "<i x='1'/></i>", "/", "/a"})
    CHECK(without_absolute_paths(kept) == kept);
}

TEST_CASE("a published folder names no private folder, and holds no file from outside the run") {
  const testing::Lab lab;
  const std::string weights = lab.write("private/w.txt", "roughness 1").string();
  const std::string arm = "fair-d1 weights=" + weights;
  lab.start("move_cap = 5\ngames = 4\n[[arm]]\npolicy = '" + arm +
                "'\n[[contrast]]\ncandidate = '" + arm + "'\nreference = '" + arm + "'",
            "run");
  fs::create_symlink(weights, lab / "run/outside.txt");
  fs::create_directory_symlink(lab / "private", lab / "run/folder");
  fs::create_symlink("result.json", lab / "run/inside.json");

  const Publication done = publish(lab / "run", {}, lab / "out");
  CHECK(verify(lab / "out").verdicts.size() == 1);
  CHECK(fs::exists(lab / "out/inside.json"));
  CHECK_FALSE((fs::exists(lab / "out/outside.txt") || fs::exists(lab / "out/folder")));
  const std::string notes = join(done.notes, "\n");
  CHECK(contains(notes, "outside.txt is left out"));
  CHECK(contains(notes, "had the SHA-256 " + sha256_of_file(lab / "run" / kPlanFile)));
  for (const std::string& name : files_below(lab / "out"))
    CHECK_FALSE(contains(lab.read("out/" + name), lab.path().string()));

  lab.write("run/engine.py", "open('" + weights + "')");
  CHECK_THROWS_WITH(publish(lab / "run", {}, lab / "again"),
                    Contains("engine.py holds the private path"));
}

TEST_CASE("publishing gives each file's size on disk, and a dry run gives the same") {
  const PublishedLab lab;
  const Publication done = publish(lab / "run", {}, lab / "again");
  std::map<std::string, std::uint64_t> on_disk;
  for (const std::string& name : files_below(lab / "again"))
    on_disk[name] = fs::file_size(lab / "again" / name);
  CHECK(on_disk.contains("games.json.zst"));
  CHECK(done.sizes == on_disk);
  CHECK(publish(lab / "run", {}, {}).sizes == on_disk);
}

TEST_CASE("a compressed model is the same player, as a file, by its plain name and as a folder") {
  const testing::Lab lab;
  for (const auto& [policy, sample] : {std::pair("ntuple-d1", "tables-v1.d7t"),
                                       {"value-d1", "value-v1.d7n"},
                                       {"survival-d1", "survival-v1.d7n"}}) {
    const fs::path plain = testing::source_path("tests/formats") / sample;
    const fs::path named = lab / policy / ("final" + plain.extension().string());
    StringSink bytes;
    ZstdSink compressor(bytes);
    compressor.write_text(read_file(plain));
    compressor.finish();
    const fs::path file = lab.write(named.string() + ".zst", bytes.contents);
    const auto expected = make_policy({policy, plain});
    for (const fs::path& weights : {file, named, lab / policy}) {
      const auto published = make_policy({policy, weights});
      CHECK(published->info().model_sha256 == expected->info().model_sha256);
      CHECK(published->decide(opening_position()).values ==
            expected->decide(opening_position()).values);
    }
  }
}

TEST_CASE("the stored sample of a published screen still verifies") {
  const Verification verification = verify(testing::source_path("tests/formats/published-v1"));
  CHECK(join(verification.faults, "; ").empty());
  CHECK(verification.verdicts.size() == 1);
}

}  // namespace drop7::publish_test
