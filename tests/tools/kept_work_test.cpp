// The promises that every job makes about the work that it keeps, and about the ledger.

#include <doctest/doctest.h>

#include <csignal>

#include "base/files/file.h"
#include "base/text/text.h"
#include "tests/support/golden.h"
#include "tests/support/program.h"

namespace drop7::kept_work_test {
namespace {

using testing::contains;
using testing::Outcome;
using testing::run;
using testing::TempFolder;

struct Sample {
  std::string line;
  std::string folder;
  std::string result;  // the file that it ends in, if it does
  int most_bytes;      // of a file: enough for the record and some of the work, but not for all
};

const std::string kSeeds = " --seeds 0x01000000:";
const std::vector<Sample> kSamples = {
    {"label --move-cap 3" + kSeeds + "40", "o.unfinished", "o", 9000},
    {"corpus make --player fair-d1s1" + kSeeds + "90", "o.unfinished", "o", 6000},
    {"export --policy fair-d1s1" + kSeeds + "5", "o.unfinished", "o", 6000},
    {"suite --player fair-d1s1 --one-in 40 --positions 2" + kSeeds + "90", "o.unfinished", "o",
     6000},
    {"review --policy fair-d1s1 --move-cap 2 --worst 0" + kSeeds + "20", "o.unfinished", "o", 6000},
    {"rollout --board 0000000000000070000147000191146078899838888888888 --next 3 --rise 5 "
     "--horizon 2 --trials 9",
     "o", "", 6000},
    {"tune --policy fair-d1s1 --parameter solid_cells --games 8 --move-cap 9 --iterations 120" +
         kSeeds + "960",
     "o", "o/weights.txt", 4000}};

std::vector<std::string> words_of(const Sample& sample) {
  return split(testing::program_path("drop7") + " " + sample.line + " --threads 1 --out o");
}

std::string finished(const Sample& sample, const TempFolder& home) {
  const Outcome outcome = run(home, words_of(sample));
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  return outcome.out + (sample.result.empty() ? "" : home.read(sample.result));
}

// To the program, a limit on the size of a file is a full disk. The ledger would not fit.
void fill_the_disk(const Sample& sample, const TempFolder& home) {
  std::vector<std::string> words = words_of(sample);
  words.insert(words.begin(), {"env", "DROP7_LEDGER=:memory:", "prlimit",
                               "--fsize=" + std::to_string(sample.most_bytes)});
  const Outcome outcome = run(home, words);
  REQUIRE_MESSAGE((outcome.status == 2 && contains(outcome.err, "cannot write")), outcome.err);
}

TEST_CASE("a job goes on after a full disk, and a flipped bit in what it kept changes nothing") {
  for (const Sample& sample : kSamples) {
    CAPTURE(sample.line);
    const TempFolder stopped;
    const std::string whole = finished(sample, TempFolder());
    fill_the_disk(sample, stopped);
    int journals = 0;
    for (const auto& entry : fs::directory_iterator(stopped / sample.folder)) {
      if (entry.path().extension() != ".journal") continue;
      CAPTURE(entry.path().filename());
      const TempFolder home;
      fs::copy(stopped.path(), home.path(), fs::copy_options::recursive);
      std::string bytes = read_file(entry.path());
      bytes[bytes.size() * 2 / 3] ^= 1;
      home.write(sample.folder / entry.path().filename(), bytes);
      CHECK(finished(sample, home) == whole);
      ++journals;
    }
    CHECK(journals >= 2);
  }
}

TEST_CASE("work whose record is gone is refused, and --overwrite gives it up") {
  const TempFolder home;
  Sample sample = kSamples[1];
  fill_the_disk(sample, home);
  fs::remove(home / "o.unfinished/record.journal");
  CHECK(run(home, words_of(sample)).refused("damaged or gone"));
  sample.line += " --overwrite";
  CHECK(finished(sample, home) == finished(sample, TempFolder()));
}

TEST_CASE("a file that appears while a job runs stays, and the result goes beside it") {
  const TempFolder home;
  const std::string line = "drop7 label --threads 1 --move-cap 30" + kSeeds + "8 --out ";
  testing::Process job(home, split(line + "x.d7l"));
  REQUIRE(
      testing::eventually([&] { return fs::exists(home / "x.d7l.unfinished/record.journal"); }));
  job.signal(SIGSTOP);
  home.write("x.d7l", "mine");
  job.signal(SIGCONT);
  CHECK(contains(job.wait().err, "x-2.d7l"));
  CHECK(home.read("x.d7l") == "mine");
  REQUIRE(run(home, split(line + "y.d7l")).status == 0);
  CHECK(home.read("x-2.d7l") == home.read("y.d7l"));
}

TEST_CASE("a command that is refused takes no seeds") {
  const TempFolder home;
  home.write("taken", "mine");
  REQUIRE(run(home, split("drop7 play --policy greedy --seed 0x7d000000 --allow-protected-seeds "
                          "--record protected.json --ledger :memory:"))
              .status == 0);
  REQUIRE(
      run(home, split("drop7 play --policy greedy --seed 5 --record game.json --ledger :memory:"))
          .status == 0);
  for (const std::string line : {"label --games 2 --weights taken --out o",
                                 "label --games 2 --set move_ms=5 --out o",
                                 "label --games 2 --out taken",
                                 "corpus make --games 2 --player nobody --out o",
                                 "corpus make --games 2 --out taken/o",
                                 "export --games 2 --policy fair-d99 --out o",
                                 "export --game game.json --game protected.json --out o",
                                 "suite --games 2 --judge fair --out o",
                                 "suite --games 2 --player nobody --out o",
                                 "review --games 2 --policy nobody",
                                 "review --games 20000 --policy greedy",
                                 "review --games 2 --policy greedy --trials 7 --plays-on nobody",
                                 "review --game game.json --game protected.json",
                                 "play --games 2 --policy nobody",
                                 "replay --seed 5 --columns 0000000000000000000 --out o",
                                 "play --games 2 --policy greedy --luck --judge nobody",
                                 "play --games 1e6 --policy greedy --format json",
                                 "play --games 1 --policy greedy --record taken",
                                 "play --games 2 --policy greedy --record o",
                                 "fit-beta --games 2 --policy greedy --judge nobody",
                                 "tune --policy fair-d1 --parameter nothing --out o",
                                 "tune --policy fair-d1 --parameter solid_cells --out taken"}) {
    CAPTURE(line);
    CHECK(run(home, split("drop7 " + line)).status == 2);
    CHECK_FALSE(contains(run(home, split("drop7 seeds")).out, "0x"));
    CHECK_FALSE((fs::exists(home / "o") || fs::exists(home / "o.unfinished")));
  }
}

TEST_CASE("a stopped run keeps its fresh block, and a refused one takes no other") {
  const TempFolder home;
  const std::string line = "drop7 corpus make --threads 1 --player fair-d2s5 --out o --games ";
  testing::Process job(home, split(line + "100000"));
  REQUIRE(testing::eventually([&] {
    return fs::exists(home / "o.unfinished/games.journal") &&
           fs::file_size(home / "o.unfinished/games.journal") > 100;
  }));
  job.signal(SIGTERM);
  job.wait();
  const std::string leases = run(home, split("drop7 seeds")).out;
  CHECK(run(home, split(line + "100001")).refused("a block of only 100,000 fresh seeds"));
  CHECK(run(home, split(line + "5 --move-cap 9")).refused("--move-cap has changed"));
  CHECK(run(home, split("drop7 seeds")).out == leases);
  CHECK(contains(run(home, split(line + "5")).out, leases.substr(leases.find("0x"), 10) + ":5"));
}

TEST_CASE("labels and a review that were stopped before record.journal was kept go on") {
  const std::pair<const char*, Sample> samples[] = {
      {"unfinished-labels-v1",
       {"label --move-cap 1 --set max_work=2000" + kSeeds + "400", "", "o", 0}},
      {"unfinished-review-v1",
       {"review --policy fair-d1s1 --move-cap 12 --worst 1 --trials 7 --horizon 2 --plays-on "
        "fair-d1s1" +
            kSeeds + "1",
        "", "o", 0}}};
  for (const auto& [name, sample] : samples) {
    const TempFolder home;
    fs::copy(testing::source_path(std::string("tests/formats/") + name), home / "o.unfinished");
    Sample changed = sample;
    changed.line.replace(changed.line.find("--move-cap 1"), 12, "--move-cap 2");
    CHECK(run(home, words_of(changed)).refused("--move-cap has changed"));
    CHECK(finished(sample, home) == finished(sample, TempFolder()));
  }
}

}  // namespace
}  // namespace drop7::kept_work_test
