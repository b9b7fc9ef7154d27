#include "train/run_loop.h"

#include <doctest/doctest.h>

#include <thread>

#include "base/files/sha256.h"
#include "base/text/text.h"
#include "drop7/error.h"
#include "tests/support/golden.h"
#include "tests/support/temp_folder.h"
#include "train/progress_log.h"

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
  std::string file_extension() const override { return ".count"; }
  std::string save_model(const fs::path& file, const Provenance&) const override {
    script_.before_saving(file);
    write_file(file, std::to_string(moves_));
    return sha256_of_file(file);
  }
  void save_checkpoint(const fs::path& file, const Provenance& provenance) const override {
    write_file(file, std::to_string(moves_) + provenance.run_state);
  }
  std::string resume(const fs::path& file) override {
    const std::string saved = read_file(file);
    std::size_t digits = 0;
    moves_ = std::stoull(saved, &digits);
    return saved.substr(digits);
  }

 private:
  Script script_;
  std::uint64_t moves_ = 0;
};

struct Fixture {
  Fixture() {
    settings.folder = folder.path();
    settings.seeds = {0x01000000, 100};
  }

  void validate_every_100() {
    settings.validation.seeds = {0x01001000, 16};
    settings.validation.every_moves = 100;
    settings.validation.depth = 1;
  }
  RunResult train(const Script& script = {}) const {
    return run_training(settings, [&] { return std::make_unique<CountingLearner>(script); });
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
  RunSettings settings;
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
  CHECK(result.reason == StopReason::kMoves);
  CHECK(result.finished);
  CHECK(result.best_model.empty());
  CHECK(folder.read("final.count") == "250");
  CHECK(history().chunks.back().mean_score == 70);
  CHECK(history().final_sha256 == result.final_sha256);

  CHECK_THROWS_AS(train(), UserError);
  settings.moves = 1000;
  CHECK(resume().reason == StopReason::kGames);
  CHECK(chunk_ends() == "100 200 250 300 400");
}

TEST_CASE_FIXTURE(Fixture, "the first best point is frozen, and a plateau ends the run") {
  validate_every_100();
  settings.validation.plateau_window = 2;
  const RunResult result = train();
  CHECK(result.reason == StopReason::kPlateau);
  const std::vector<ValidationPoint>& points = result.state.points;
  REQUIRE(points.size() == 4);  // bad, good, good, bad
  CHECK(points[1].margin > points[0].margin);
  CHECK(points[1].margin == points[2].margin);
  CHECK(points[1].margin == doctest::Approx(points[1].mean - points[1].reference_mean));
  CHECK(points[1].standard_error > 0);
  CHECK(read_file(result.best_model) == "200");
  CHECK(result.state.best_sha256 == sha256_of(bytes_of("200")));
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
    CHECK(stopped.reason == StopReason::kStopFile);
    CHECK_FALSE(stopped.finished);
    CHECK(stopped.state.points.size() == 1);
  }
  SUBCASE("by a crash, some chunks after the checkpoint") {
    CHECK_THROWS(train({.after_game = [](std::uint64_t moves, const Chunk&) {
      if (moves == 420) throw UserError("crash");
    }}));
  }
  SUBCASE("by a full disk, while freezing") {
    CHECK_THROWS(train({.before_saving = [](const fs::path& file) {
      if (fs::exists(file)) throw UserError("no space");
    }}));
  }
  const RunResult resumed = resume();
  CHECK(chunk_ends() == "100 200 300 400 450");
  CHECK(folder.read("best.count") == "200");

  Fixture unbroken;
  unbroken.validate_every_100();
  unbroken.settings.moves = 450;
  unbroken.settings.threads = 3;
  const RunResult expected = unbroken.train();
  CHECK(resumed.final_sha256 == expected.final_sha256);
  CHECK(history().best_sha256 == expected.state.best_sha256);
  REQUIRE(history().points.size() == 5);
  for (std::size_t i = 0; i < 5; ++i) {
    CHECK(history().points[i].margin == expected.state.points[i].margin);
  }

  settings.validation.seeds.count = 8;
  CHECK_THROWS_AS(resume(), UserError);
}

TEST_CASE_FIXTURE(Fixture, "checkpoints fall as often as asked") {
  settings.moves = 1000;
  settings.checkpoint_every = 300;
  settings.final_checkpoint = false;
  train();
  CHECK(folder.read("checkpoint.count").starts_with("900{"));
}

TEST_CASE_FIXTURE(Fixture, "the clock and the memory limit stop a run with a checkpoint") {
  settings.moves = 1000;
  settings.final_checkpoint = false;
  settings.max_memory = 1;
  CHECK(train().reason == StopReason::kMemory);

  settings.max_memory.reset();
  const RunResult refused = resume({.after_game = [](auto, const Chunk& chunk) {
    CHECK(chunk.may_allocate(1));
    CHECK_FALSE(chunk.may_allocate(std::uint64_t{1} << 50));
  }});
  CHECK(refused.reason == StopReason::kMemory);

  settings.wall_seconds = 0.2;
  const RunResult paused =
      resume({.after_game = [](auto, const Chunk& chunk) { wait_for_stop(chunk); }});
  CHECK(paused.reason == StopReason::kWallClock);
  CHECK_FALSE(paused.finished);
  settings.wall_seconds = paused.state.seconds * 0.99;  // less than the run has had, and its own
  CHECK(resume({.after_game = [](auto, const Chunk& chunk) {
          wait_for_stop(chunk);
        }}).totals.moves > paused.totals.moves);

  settings.wall_seconds.reset();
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
  SUBCASE("an unwritable folder") { settings.folder = folder.write("file", "") / "run"; }
  const MakeLearner too_soon = []() -> std::unique_ptr<Learner> { throw std::logic_error("made"); };
  CHECK_THROWS_AS(run_training(settings, too_soon), UserError);
}

TEST_CASE_FIXTURE(Fixture, "a refused learner leaves no new folder, and spares an old one") {
  settings.moves = 100;
  const MakeLearner refused = []() -> std::unique_ptr<Learner> {
    throw UserError("no such model");
  };
  CHECK_THROWS_AS(run_training(settings, refused), UserError);
  CHECK(fs::exists(folder.path()));
  settings.folder = folder / "new";
  CHECK_THROWS_AS(run_training(settings, refused), UserError);
  CHECK_FALSE(fs::exists(settings.folder));
}

TEST_CASE_FIXTURE(Fixture, "both blocks of seeds are recorded") {
  validate_every_100();
  settings.moves = 1;
  std::string recorded;
  run_training(
      settings, [] { return std::make_unique<CountingLearner>(Script()); },
      [&](const SeedRange& seeds, std::string_view role) {
        recorded.append(role).append(to_text(seeds));
      });
  CHECK(recorded == "training0x01000000:100validation0x01001000:16");
}

TEST_CASE_FIXTURE(Fixture, "version 1 of a training folder resumes, and a newer log is refused") {
  fs::copy(source_path("tests/formats/training-v1"), folder.path());
  validate_every_100();
  settings.moves = 300;
  const RunResult result = resume();
  REQUIRE(result.state.points.size() == 3);
  CHECK(history().points.size() == 3);
  // The sample's scores are not the fair leaf's own, which shows that they are not played again.
  CHECK(result.state.points[2].reference_mean == 1000);

  std::string log = folder.read(kProgressLogName);
  CHECK(read_progress_log(folder.write("growing", log + "{\"event\": \"chu")).chunks.size() == 3);
  log.replace(log.find("\"version\": 1"), 12, "\"version\": 2");
  CHECK_THROWS_AS(read_progress_log(folder.write("newer", log)), UserError);
}

}  // namespace
}  // namespace drop7::testing::run_loop_test
