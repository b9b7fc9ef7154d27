#include "train/run_loop.h"

#include <doctest/doctest.h>

#include <thread>

#include "base/files/sha256.h"
#include "base/text/text.h"
#include "drop7/error.h"
#include "ntuple/model.h"
#include "play/ledger/ledger.h"
#include "tests/support/golden.h"
#include "tests/support/temp_folder.h"
#include "train/training.h"

namespace drop7::testing::run_loop_test {
namespace {

namespace fs = std::filesystem;

// Plays well if it dislikes discs, and badly if it likes them.
class DiscLeaf final : public Leaf {
 public:
  explicit DiscLeaf(double points_a_disc) : points_a_disc_(points_a_disc) {}
  void evaluate(std::span<const Position> positions, std::span<double> values) const override {
    for (std::size_t i = 0; i < positions.size(); ++i) {
      values[i] = points_a_disc_ * positions[i].board.disc_count();
    }
  }
  bool reads_next_disc() const override { return false; }

 private:
  double points_a_disc_;
};

struct Script {
  std::function<void(std::uint64_t moves, const Chunk&)> after_game = [](auto, auto&) {};
  std::function<void(const fs::path&)> before_saving = [](auto&) {};
};

std::string write_envelope(const fs::path& file, std::string_view envelope) {
  return write_tables(file, {Tables(Layout("win23")), {}, std::string(envelope)},
                      TableFormat::kMapped, false);
}

struct CountingJob : TrainingJob {
  void declare(Fields& fields) {
    TrainingJob::declare(fields);
    declare_self_play(fields);
  }
};

// Every game takes ten moves, and the model is its count of moves. It is good from 200 to 399.
class CountingLearner final : public Learner {
 public:
  explicit CountingLearner(Script script) : script_(std::move(script)) {}

  void train(const Chunk& chunk) override {
    while (moves_ < chunk.until_moves && moves_ / 10 < chunk.until_games && !chunk.should_stop()) {
      script_.after_game(moves_ += 10, chunk);
    }
  }
  TrainingTotals totals() const override { return {moves_, moves_ / 10, moves_ * 7, 0.5 * moves_}; }
  std::shared_ptr<const Leaf> leaf() const override {
    return std::make_shared<DiscLeaf>(moves_ >= 200 && moves_ < 400 ? -1e4 : 1e4);
  }
  std::string file_extension() const override { return ".d7t"; }
  std::string save(const fs::path& file, const std::vector<SeedRange>& /*validated_on*/,
                   std::string_view envelope) const override {
    script_.before_saving(file);
    if (!envelope.empty()) return write_envelope(file, envelope);
    write_file(file, std::to_string(moves_));
    return sha256_of_file(file);
  }
  void write_state(ByteSink& out) override { out.write(moves_); }
  void resume(ByteSource& in) override { moves_ = in.read<std::uint64_t>(); }

 private:
  Script script_;
  std::uint64_t moves_ = 0;
};

struct Fixture {
  Fixture() {
    settings.out = folder.path();
    settings.ledger = ":memory:";
    settings.threads = 1;
    settings.seeds = {0x01000000, 100};
  }

  void validate_every_100() {
    settings.validation.seeds = {0x01001000, 16};
    settings.validation.every_moves = 100;
    settings.validation.depth = 1;
  }
  RunResult train(const Script& script = {}) const {
    return train_with([&] { return std::make_unique<CountingLearner>(script); });
  }
  RunResult train_with(const std::function<std::unique_ptr<Learner>()>& make_learner) const {
    CountingJob job = settings;
    return Training(job, "a count").run(make_learner);
  }
  RunResult resume(const Script& script = {}) {
    settings.resume = true;
    return train(script);
  }
  RunHistory history() const { return read_progress_log(folder / kProgressLogName); }
  std::string chunk_ends() const {
    std::vector<std::string> ends;
    for (const ChunkRecord& chunk : history().chunks) ends.push_back(std::to_string(chunk.moves));
    return join(ends, " ");
  }

  TempFolder folder;
  CountingJob settings;
};

void wait_for_stop(const Chunk& chunk) {
  while (!chunk.should_stop()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

TEST_CASE_FIXTURE(Fixture,
                  "the first budget to be spent ends the run, and a larger one extends it") {
  settings.moves = 250;
  settings.games = 40;
  settings.chunk_moves = 100;
  const RunResult result = train({.after_game = [](std::uint64_t moves, const Chunk& chunk) {
    CHECK(chunk.share_spent(moves) == doctest::Approx(moves / 250.0));
  }});
  CHECK(result.stopped_by(StopReason::kMoves));
  CHECK(result.finished);
  CHECK(result.best_model.file.empty());
  CHECK(folder.read("final.d7t") == "250");
  CHECK(history().chunks.back().mean_score == 70);
  CHECK(history().final_sha256 == result.final_model.sha256);

  CHECK_THROWS_AS(train(), UserError);
  settings.moves = 1000;
  CHECK(resume().stopped_by(StopReason::kGames));
  CHECK(chunk_ends() == "100 200 250 300 400");
}

TEST_CASE_FIXTURE(Fixture, "the first best point is frozen, and a plateau ends the run") {
  validate_every_100();
  settings.validation.plateau_window = 2;
  const RunResult result = train();
  CHECK(result.stopped_by(StopReason::kPlateau));
  const std::vector<ValidationPoint>& points = result.points;
  REQUIRE(points.size() == 4);  // bad, good, good, bad
  CHECK(points[1].margin > points[0].margin);
  CHECK(points[1].margin == points[2].margin);
  CHECK(points[1].margin == doctest::Approx(points[1].mean - points[1].reference_mean));
  CHECK(points[1].standard_error > 0);
  CHECK(read_file(result.best_model.file) == "200");
  CHECK(result.best_model.sha256 == sha256_of(bytes_of("200")));
}

TEST_CASE("the plateau rule waits for two windows and for its first point") {
  const auto plateau = [](std::initializer_list<double> margins, int window, int min_points) {
    std::vector<ValidationPoint> points;
    for (const double margin : margins) points.push_back({.margin = margin});
    return has_plateaued(points, window, min_points);
  };
  CHECK_FALSE(plateau({5, 4, 3}, 2, 0));
  CHECK(plateau({5, 4, 3, 2}, 2, 0));
  CHECK_FALSE(plateau({5, 4, 3, 2}, 2, 5));
  CHECK_FALSE(plateau({9, 1, 4, 3, 3}, 2, 0));
  CHECK_FALSE(plateau({5, 4, 3, 2}, 0, 0));
}

TEST_CASE_FIXTURE(Fixture, "a broken run resumes to the same points, log and frozen model") {
  validate_every_100();
  settings.moves = 450;
  SUBCASE("by a STOP file, just as a point falls due") {
    const RunResult stopped = train({.after_game = [&](std::uint64_t moves, const Chunk& chunk) {
      if (moves != 200) return;
      folder.write("STOP", "");
      wait_for_stop(chunk);
    }});
    CHECK(stopped.stopped_by(StopReason::kStopFile));
    CHECK_FALSE(stopped.finished);
    CHECK(stopped.points.size() == 1);
  }
  SUBCASE("by a crash, some chunks after the checkpoint") {
    CHECK_THROWS(train({.after_game = [](std::uint64_t moves, const Chunk&) {
      if (moves == 420) throw UserError("crash");
    }}));
  }
  SUBCASE("by a full disk, while freezing") {
    CHECK_THROWS(train({.before_saving = [](const fs::path& file) {
      if (file.stem() == "best" && fs::exists(file)) throw UserError("no space");
    }}));
  }
  const RunResult resumed = resume();
  CHECK(chunk_ends() == "100 200 300 400 450");
  CHECK(folder.read("best.d7t") == "200");

  Fixture unbroken;
  unbroken.validate_every_100();
  unbroken.settings.moves = 450;
  unbroken.settings.threads = 3;
  const RunResult expected = unbroken.train();
  CHECK(resumed.final_model.sha256 == expected.final_model.sha256);
  CHECK(history().best_sha256 == expected.best_model.sha256);
  REQUIRE(history().points.size() == 5);
  for (std::size_t i = 0; i < 5; ++i) {
    CHECK(history().points[i].margin == expected.points[i].margin);
  }

  settings.validation.seeds.count = 8;
  CHECK_THROWS_AS(resume(), UserError);
}

TEST_CASE_FIXTURE(Fixture,
                  "a damaged reference is played again, and a damaged frozen model is refused") {
  validate_every_100();
  settings.moves = 200;
  const double reference = train().points.front().reference_mean;
  std::string scores = folder.read("reference.json");
  scores[scores.find('[') + 1] ^= 2;
  folder.write("reference.json", scores);
  settings.moves = 300;
  CHECK(resume().points.back().reference_mean == reference);
  folder.write("best.d7t", "201");
  CHECK_THROWS_WITH(resume(), doctest::Contains("is damaged"));
}

TEST_CASE_FIXTURE(Fixture, "checkpoints fall as often as asked") {
  settings.moves = 1000;
  settings.checkpoint_every = 300;
  settings.no_final_checkpoint = true;
  train();
  const std::string state = read_checkpoint(folder / "checkpoint.d7t").learner_state;
  CHECK(MemorySource(bytes_of(state), "the state").read<std::uint64_t>() == 900);
}

TEST_CASE_FIXTURE(Fixture, "the clock and the memory limit stop a run with a checkpoint") {
  settings.moves = 1000;
  settings.no_final_checkpoint = true;
  settings.max_memory = 1 << 20;
  CHECK(train().stopped_by(StopReason::kMemory));

  settings.max_memory.reset();
  const RunResult refused = resume({.after_game = [](auto, const Chunk& chunk) {
    CHECK(chunk.may_allocate(1));
    CHECK_FALSE(chunk.may_allocate(std::uint64_t{1} << 50));
  }});
  CHECK(refused.stopped_by(StopReason::kMemory));

  settings.wall_seconds = 0.2;
  const RunResult paused =
      resume({.after_game = [](auto, const Chunk& chunk) { wait_for_stop(chunk); }});
  CHECK(paused.stopped_by(StopReason::kWallClock));
  CHECK_FALSE(paused.finished);
  settings.wall_seconds = paused.seconds * 0.99;  // less than the run has had, and its own
  CHECK(resume({.after_game = [](auto, const Chunk& chunk) {
          wait_for_stop(chunk);
        }}).totals.moves > paused.totals.moves);

  settings.wall_seconds = 0;
  CHECK(resume().totals.moves == 1000);
}

TEST_CASE_FIXTURE(Fixture, "a run that cannot work is refused before a learner is made") {
  settings.moves = 100;
  SUBCASE("no budget") { settings.moves.reset(); }
  SUBCASE("protected seeds") { settings.seeds = {0x7cffffff, 2}; }
  SUBCASE("seeds past the last") { settings.seeds = {0x01000000, 0xffffffff}; }
  SUBCASE("validation on training seeds") { settings.validation.seeds = {0x01000063, 4}; }
  SUBCASE("a plateau without points") { settings.validation.plateau_window = 2; }
  SUBCASE("nothing to resume") { settings.resume = true; }
  SUBCASE("an unwritable folder") { settings.out = folder.write("file", "") / "run"; }
  const auto too_soon = []() -> std::unique_ptr<Learner> { throw std::logic_error("made"); };
  CHECK_THROWS_AS(train_with(too_soon), UserError);
}

TEST_CASE_FIXTURE(Fixture, "a refused learner leaves no new folder, and spares an old one") {
  settings.moves = 100;
  const auto refused = []() -> std::unique_ptr<Learner> { throw UserError("no such model"); };
  CHECK_THROWS_AS(train_with(refused), UserError);
  CHECK(fs::exists(folder.path()));
  settings.out = folder / "new";
  CHECK_THROWS_AS(train_with(refused), UserError);
  CHECK_FALSE(fs::exists(settings.out));
}

TEST_CASE_FIXTURE(Fixture, "both blocks of seeds are recorded") {
  validate_every_100();
  settings.moves = 1;
  settings.ledger = folder / "ledger";
  train();
  std::string recorded;
  for (const Lease& lease : Ledger(settings.ledger).leases())
    recorded += lease.role + to_text(lease.seeds);
  CHECK(recorded == "training0x01000000:100validation0x01001000:16");
}

TEST_CASE_FIXTURE(Fixture, "a resume changes what it is given, and nothing else") {
  validate_every_100();
  settings.validation.plateau_window = 2;
  settings.moves = 200;
  settings.games = 30;
  train();
  settings = {};
  settings.out = folder.path();
  settings.moves = 1000;
  CHECK(resume().stopped_by(StopReason::kGames));
  settings.moves = 2000;
  CHECK_THROWS_WITH(resume(), doctest::Contains("--games none"));
  settings.given.insert("games");
  CHECK(resume().stopped_by(StopReason::kPlateau));
}

TEST_CASE_FIXTURE(Fixture, "a run that was killed before its first checkpoint starts again") {
  settings.moves = 100;
  CHECK_THROWS(train({.after_game = [](auto, auto&) { throw UserError("crash"); }}));
  settings = {};
  settings.out = folder.path();
  CHECK(resume().totals.moves == 100);
}

TEST_CASE_FIXTURE(Fixture, "a disk with no room for the last checkpoint costs no model") {
  settings.moves = 100;
  settings.continues = true;
  CHECK_THROWS_WITH(train({.before_saving =
                               [](const fs::path& file) {
                                 if (file.stem() == "checkpoint") throw UserError("no space");
                               }}),
                    doctest::Contains("the run has finished"));
  CHECK(folder.read("final.d7t") == "100");
  const RunResult again = train({.after_game = [](auto, auto&) { FAIL("it trained again"); }});
  CHECK(again.finished);
  CHECK(again.final_model.sha256 == sha256_of(bytes_of("100")));
  settings.moves = 200;
  CHECK_THROWS_WITH(train(), doctest::Contains("--init-from"));
}

TEST_CASE_FIXTURE(Fixture, "version 1 of a training folder resumes, and a newer log is refused") {
  fs::copy(source_path("tests/formats/training-v1"), folder.path());
  StringSink envelope;
  envelope.write_text("D7CHECKP");
  envelope.write_string(folder.read("run-state.json"));
  envelope.write(std::uint64_t{200});
  write_envelope(folder / "checkpoint.d7t", envelope.contents);
  validate_every_100();
  settings.moves = 300;
  const RunResult result = resume();
  REQUIRE(result.points.size() == 3);
  CHECK(history().points.size() == 3);
  // The sample's scores are not the fair leaf's own, which shows that they are not played again.
  CHECK(result.points[2].reference_mean == 1000);

  std::string log = folder.read(kProgressLogName);
  CHECK(read_progress_log(folder.write("growing", log + "{\"event\": \"chu")).chunks.size() == 3);
  log.replace(log.find("\"version\": 1"), 12, "\"version\": 2");
  CHECK_THROWS_AS(read_progress_log(folder.write("newer", log)), UserError);
}

}  // namespace
}  // namespace drop7::testing::run_loop_test
