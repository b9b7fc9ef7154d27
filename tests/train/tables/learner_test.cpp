#include "train/tables/learner.h"

#include <doctest/doctest.h>

#include <cmath>
#include <ostream>

#include "drop7/error.h"
#include "ntuple/dense.h"
#include "ntuple/edits.h"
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
  CHECK_THROWS_WITH_AS(TableLearner{settings}, doctest::Contains("cannot be promoted"), UserError);
}

TEST_CASE("promoted tables learn exactly as a full copy of them does") {
  const TempFolder folder;
  TableLearner first(kSmall);
  train_until(first, 25);
  const Tables shared = promoted(first.tables(), Layout("win23,fill=hgt5"));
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
