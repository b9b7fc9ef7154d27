#include "train/tables/learner.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <ostream>
#include <set>

#include "drop7/error.h"
#include "ntuple/dense.h"
#include "ntuple/edits.h"
#include "search/policies.h"
#include "tests/support/golden.h"
#include "tests/support/temp_folder.h"
#include "tests/train/checkpoints.h"

namespace drop7::testing::tables_learner_test {
namespace {

const TableTraining kSmall{.layout = "win23", .seeds = {0x01000000, 25}};

void train_until(TableLearner& learner, std::uint64_t games, int threads = 1) {
  Chunk chunk;
  chunk.until_moves = UINT64_MAX;
  chunk.until_games = games;
  chunk.threads = threads;
  learner.train(chunk);
}

double opening_value(const TableLearner& learner) {
  return learner.leaf()->value_of(opening_position());
}

TEST_CASE("serial training gives every golden fingerprint") {
  for (auto row : golden_rows("training.csv")) {
    INFO(row["layout"]);
    const SeedRange seeds{parse_seed(row["seed"]), std::stoull(row["games"])};
    TableLearner learner(
        {.layout = row["layout"], .seeds = seeds, .move_cap = std::stoi(row["move_cap"])});
    train_until(learner, seeds.count);
    CHECK(learner.tables().layout.entries() == std::stoull(row["entries"]));
    CHECK(fingerprint(learner.tables()) == std::stoull(row["fingerprint"], nullptr, 16));
    CHECK(learner.totals().moves == std::stoull(row["updates"]));
    CHECK(learner.tables().touched_count() == std::stoull(row["touched"]));
  }
}

TEST_CASE("a resumed run ends on the very file of an unbroken one") {
  const TempFolder folder;
  TableTraining settings = kSmall;
  settings.epsilon = 0.1;
  TableLearner unbroken(settings);
  train_until(unbroken, 60);

  TableLearner first(settings);
  train_until(first, 17);
  const Checkpoint checkpoint = checkpoint_of(first, folder / "checkpoint");
  settings.init_from = checkpoint.file;
  settings.resumes = true;
  TableLearner second(settings);
  take_up(second, checkpoint);
  train_until(second, 60);
  CHECK(second.totals().points == unbroken.totals().points);
  CHECK(second.save(folder / "second") == unbroken.save(folder / "unbroken"));

  CHECK_THROWS_WITH_AS(read_checkpoint(folder / "second"), doctest::Contains("not a checkpoint"),
                       UserError);
}

// Small, and with every kind of table: dense from the start, hashed, and turning dense.
TableTraining taught_settings() {
  return {.layout = "cols,win22+phase,shape=xx./xxx+levels=0,heights3+risen,mirror,output=sigmoid",
          .seeds = {0x01000000, 1000},
          .teacher = load_leaf({"best"})};
}

TEST_CASE("every way to learn resumes to the file of an unbroken run, and each learns another") {
  const TempFolder folder;
  std::vector<TableTraining> ways(6, taught_settings());
  for (const int i : {0, 1, 2}) ways[i].teacher = {};
  ways[1].lambda = 0.5;
  ways[2].search_depth = ways[4].search_depth = ways[5].search_depth = 2;
  ways[2].visited = ways[5].visited = 9;
  std::set<std::string> files;
  for (TableTraining& settings : ways) {
    settings.move_cap = 30;
    TableLearner unbroken(settings);
    train_until(unbroken, 8);
    TableLearner first(settings);
    train_until(first, 3);
    const Checkpoint checkpoint = checkpoint_of(first, folder / "checkpoint");
    settings.init_from = checkpoint.file;
    settings.resumes = true;
    TableLearner second(settings);
    take_up(second, checkpoint);
    train_until(second, 8);
    CHECK(second.save(folder / "second") ==
          *files.insert(unbroken.save(folder / "unbroken")).first);
  }
  CHECK(files.size() == ways.size());
}

TEST_CASE("a teacher's lessons lower the held-out error, on any threads, and pass on its seeds") {
  const TempFolder folder;
  for (const int threads : {1, 5}) {
    TableLearner learner(taught_settings());
    const double untrained = learner.held_out_error(1).value_or(0);
    train_until(learner, 300, threads);
    CHECK(learner.held_out_error(1).value_or(untrained) < 0.85 * untrained);
    CHECK(learner.tables().own[4].is_dense());
    learner.save(folder / "taught");
  }
  const std::vector<SeedRange> read = read_tables(folder / "taught").model.history.seeds_read;
  for (const SeedRange& seeds : taught_settings().teacher.info.seeds_read)
    CHECK(std::ranges::any_of(read, [&](const SeedRange& each) { return each.overlaps(seeds); }));
}

TEST_CASE("hundreds of tiny tables, which all boards share, do not overshoot a teacher") {
  TableTraining settings = taught_settings();
  settings.layout = "win11,win12,win21,win11+risen,win12+risen,win21+risen,win11+phase,win22";
  TableLearner learner(settings);
  const double untrained = learner.held_out_error(1).value_or(0);
  train_until(learner, 100);
  CHECK(learner.held_out_error(1).value_or(untrained) < untrained);
}

TEST_CASE("at a λ of 1, one game teaches its opening the points that it scored") {
  TableLearner learner({.layout = "heights7+phase,rows+levels=0-1+phase",
                        .seeds = {0x01000000, 1},
                        .optimistic_rises = 0,
                        .lambda = 1});
  train_until(learner, 1);
  CHECK(opening_value(learner) == doctest::Approx(learner.totals().points).epsilon(0.05));
}

TEST_CASE("labels lower their held-out error, and are resumed in their order") {
  const TempFolder folder;
  const LabelSet labels({source_path("tests/formats/labels-v1.d7l")});
  TableTraining settings{.layout = "win22,mirror", .seeds = {0, 1}, .labels = &labels};
  const auto learn_until = [](TableLearner& learner, std::uint64_t moves) {
    Chunk chunk;
    chunk.until_moves = moves;
    learner.train(chunk);
  };
  TableLearner first(settings);
  TableLearner unbroken(settings);
  const double untrained = first.held_out_error(1).value_or(0);
  learn_until(first, 33);
  learn_until(unbroken, 999);
  CHECK(unbroken.held_out_error(1).value_or(untrained) < untrained / 2);
  const Checkpoint checkpoint = checkpoint_of(first, folder / "checkpoint");
  settings.init_from = checkpoint.file;
  settings.resumes = true;
  TableLearner second(settings);
  take_up(second, checkpoint);
  learn_until(second, 999);
  CHECK(second.save(folder / "second") == unbroken.save(folder / "unbroken"));
}

TEST_CASE("a move budget is checked only between games") {
  TableLearner learner(kSmall);
  Chunk chunk;
  chunk.until_moves = 1;
  chunk.until_games = UINT64_MAX;
  learner.train(chunk);
  CHECK(learner.totals().games == 1);
  CHECK(learner.totals().moves > 10);
}

TEST_CASE("tables that are refused memory stay smaller, and learn the same") {
  TableLearner roomy(kSmall);
  train_until(roomy, 25);
  TableLearner cramped(kSmall);
  Chunk chunk;
  chunk.until_moves = UINT64_MAX;
  chunk.until_games = 25;
  chunk.may_allocate = [](std::uint64_t) { return false; };
  cramped.train(chunk);
  CHECK(cramped.tables().own[4].groups().size() < roomy.tables().own[4].groups().size());
  CHECK(fingerprint(cramped.tables()) == fingerprint(roomy.tables()));
}

TEST_CASE("32 threads play each game once, and lose few entries while the tables grow") {
  TableTraining settings = kSmall;
  settings.seeds.count = 2000;
  TableLearner serial(settings);
  TableLearner threaded(settings);
  train_until(serial, 2000);
  train_until(threaded, 2000, 32);
  CHECK(threaded.totals().games == 2000);
  CHECK(threaded.tables().touched_count() ==
        doctest::Approx(serial.tables().touched_count()).epsilon(0.3));
  CHECK(std::isfinite(opening_value(threaded)));
}

TEST_CASE("a warm start keeps values and seeds, through an edit and a promotion") {
  const TempFolder folder;
  TableLearner first(kSmall);
  train_until(first, 10);
  first.save(folder / "first", {{0x01002000, 4}});
  TableModel edited = read_tables(folder / "first").model;
  edited.tables = with_class_means(edited.tables);
  write_tables(folder / "edited", edited, TableFormat::kMapped, false);

  TableTraining settings{
      .layout = "win23,fill=occ5", .seeds = {0x01001000, 5}, .init_from = folder / "edited"};
  TableLearner second(settings);
  CHECK(opening_value(second) == opening_value(first));
  CHECK(second.tables().touched_count() == 0);
  train_until(second, 8);
  second.save(folder / "second");
  const TableHistory history = read_tables(folder / "second").model.history;
  CHECK(history.seeds_read ==
        std::vector<SeedRange>{{0x01000000, 10}, {0x01001000, 5}, {0x01002000, 4}});
  CHECK(history.moves == first.totals().moves + second.totals().moves);

  settings.layout = "win32";
  CHECK_THROWS_WITH_AS(TableLearner{settings}, doctest::Contains("lacks win23"), UserError);
}

TEST_CASE("promoted tables learn exactly as a full copy of them does") {
  const TempFolder folder;
  TableLearner first(kSmall);
  train_until(first, 25);
  const Tables shared = grown_tables(first.tables(), Layout("win23,fill=hgt5"));
  Tables copied(shared.layout);
  for (int table = 0; table < shared.layout.table_count(); ++table) {
    std::vector<StoredEntry> entries = stored_weights(shared, table);
    for (StoredEntry& entry : entries) entry.bits ^= copied.blanks.front();
    copied.own[table] = EntryStore::holding(entries, false);
  }
  const auto trained = [&](const Tables& tables) {
    write_tables(folder / "start", {tables}, TableFormat::kMapped, false);
    TableLearner learner({.layout = "", .seeds = {0x01001000, 25}, .init_from = folder / "start"});
    train_until(learner, 25);
    return fingerprint(learner.tables());
  };
  CHECK(trained(shared) == trained(copied));
}

}  // namespace
}  // namespace drop7::testing::tables_learner_test
