#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <ostream>

#include "checks/check.h"
#include "drop7/error.h"
#include "tests/support/golden.h"
#include "tests/support/temp_folder.h"
#include "tests/train/checkpoints.h"
#include "train/labels/label_set.h"
#include "train/labels/labeller.h"
#include "train/labels/learner.h"
#include "train/value/search_player.h"

namespace drop7::labels_test {
namespace {

const fs::path kStored = testing::source_path("tests/formats/labels-v1.d7l");
const ValueSettings kSmall{.width = 64,
                           .pairs = 16,
                           .inputs = {"numbers"},
                           .batch = 128,
                           .pool = 256,
                           .learning_rate = 3e-3};

std::string label_into(const testing::TempFolder& folder, const char* name, SeedRange seeds,
                       int threads = 1, int move_cap = 6) {
  LabelJob job;
  job.block.seeds = seeds;
  job.move_cap = move_cap;
  job.threads = threads;
  job.out = folder / name;
  job.ledger = ":memory:";
  make_labels(job);
  return folder.read(name);
}

std::vector<Label> labels_in(const std::string& bytes) {
  std::vector<Label> all;
  MemorySource in(bytes_of(bytes), "labels");
  read_labels(in, [&](std::span<const Label> labels) {
    all.insert(all.end(), labels.begin(), labels.end());
  });
  return all;
}

std::vector<std::string> in_order(std::span<const Label> labels) {
  std::vector<std::string> texts;
  for (const Label& label : labels)
    texts.emplace_back(text_of(std::as_bytes(std::span(&label, 1))));
  std::ranges::sort(texts);
  return texts;
}

std::unique_ptr<Learner> learner_of(const LabelSet& set, const Checkpoint* checkpoint = nullptr,
                                    std::uint64_t most_labels = UINT64_MAX) {
  ValueSettings settings = kSmall;
  settings.resumed = checkpoint;
  auto start = starting_network(settings, checkpoint != nullptr ? checkpoint->file : "", true);
  auto learner = make_label_learner(set, settings, std::move(start), most_labels);
  if (checkpoint != nullptr) testing::take_up(*learner, *checkpoint);
  return learner;
}

void train_until(Learner& learner, std::uint64_t moves, int threads = 1) {
  learner.train(
      {moves, UINT64_MAX, threads, [] { return false; }, [](std::uint64_t) { return 0.0; }});
}

}  // namespace

TEST_CASE("a label keeps its board and value, and each disc's luck closely") {
  for (const Position& position : sample_positions(300)) {
    const DiscValues values = {5e5, 500'100, 499'000, 520'000, 480'900, 650'000, 350'000};
    const Label label = make_label({position, 0, values}, 7);
    CHECK(position_of(label).board == position.board);
    CHECK(position_of(label).moves_until_rise == position.moves_until_rise);
    for (int disc = 1; disc <= kDiscs; ++disc) {
      const double luck = values[disc - 1] - 5e5;
      CHECK(std::abs(label.value + label.luck(disc) - values[disc - 1]) <=
            4 * std::sqrt(std::abs(luck)) + 4);
    }
  }
  Label floating = make_label({opening_position(), 0, {}}, 7);
  floating.halves[0] = 3;
  CHECK_THROWS_WITH(position_of(floating), doctest::Contains("cannot be"));
}

TEST_CASE("labelling gives the same file on any threads") {
  const testing::TempFolder folder;
  CHECK(label_into(folder, "threads", {0x01000000, 5}, 3) ==
        label_into(folder, "whole", {0x01000000, 5}));
}

TEST_CASE("a writer takes up only the games that match their entries") {
  const testing::TempFolder folder;
  const std::vector<std::string> games = {std::string(80, 'a'), std::string(120, 'b'),
                                          std::string(40, 'c')};
  std::vector<std::string> entries;
  entries.reserve(games.size());
  LabelWriter first(folder / "first", {});
  for (const std::string& game : games) entries.push_back(first.add_game(game));
  std::string damaged = folder.read("first") + "a torn game";
  damaged[damaged.find("bbbb") + 50] ^= 1;
  first.finish(folder / "whole");

  LabelWriter second(folder.write("second", damaged), {});
  CHECK(second.take_up_game(entries[0]));
  CHECK_FALSE(second.take_up_game(entries[1]));
  second.add_game(games[1]);
  CHECK(second.take_up_game(entries[2]));
  second.finish(folder / "mended");
  CHECK(folder.read("mended") == folder.read("whole"));
}

TEST_CASE("a stored file without checksums keeps the games that are known to be whole") {
  const testing::TempFolder folder;
  KeyedJournal journal(folder / "journal");
  const std::string whole = read_file(kStored);
  LabelWriter::enter_unchecked_games(folder.write("partial", whole.substr(0, whole.size() - 40)),
                                     journal);
  CHECK(std::ranges::count(folder.read("journal"), '\n') == 1 + 39);
}

TEST_CASE("version 1 labels open, and damaged, short or newer ones do not") {
  const std::string bytes = read_file(kStored);
  const LabelSet set({kStored});
  CHECK(to_text(set.summaries().front().seeds()) == "0x01000000:40");
  CHECK(set.summaries().front().source.labeller.parameters.at("price") == 100);
  CHECK(set.held_out() > 0);
  CHECK(set.to_learn() + set.held_out() == labels_in(bytes).size());
  CHECK(position_of(labels_in(bytes).front()).moves_until_rise > 0);
  for (std::size_t at = 0; at < bytes.size(); at += 97) {
    std::string flipped = bytes;
    flipped[at] ^= 1;
    CHECK_THROWS_AS(labels_in(flipped), UserError);
    CHECK_THROWS_AS(labels_in(bytes.substr(0, at)), UserError);
  }
  CHECK_THROWS_WITH(labels_in(std::string(bytes).replace(8, 1, 1, 2)),
                    doctest::Contains("version 2"));
}

TEST_CASE("a game that several files hold is learned once, from the file that has most of it") {
  const testing::TempFolder folder;
  const auto epoch_of = [&](const std::vector<fs::path>& paths) {
    const LabelSet set(label_files(paths));
    std::vector<Label> epoch(set.to_learn());
    LabelOrder(set, 200, 1).draw(epoch, 1);
    return in_order(epoch);
  };
  label_into(folder, "whole", {0x01100000, 6});
  label_into(folder, "a.d7l", {0x01100000, 4});
  label_into(folder, "b.D7L", {0x01100002, 4});
  label_into(folder, "0-capped.d7l", {0x01100001, 2}, 1, 3);
  CHECK(epoch_of({folder.path()}) == epoch_of({folder / "whole"}));
  CHECK(epoch_of({folder / "whole", folder / "whole"}) == epoch_of({folder / "whole"}));
  fs::create_directory(folder / "empty");
  CHECK_THROWS_WITH(label_files({folder / "empty"}), doctest::Contains("no .d7l file"));
}

TEST_CASE("each epoch has every label once, in another order, and none that is held out") {
  const testing::TempFolder folder;
  std::vector<Label> expected = labels_in(label_into(folder, "more", {0x01100000, 3}));
  for (const Label& label : labels_in(read_file(kStored))) expected.push_back(label);
  CHECK(std::erase_if(expected, [](const Label& label) { return is_held_out(label.seed); }) > 0);
  const LabelSet set({kStored, folder / "more"});
  for (const int window : {0, 200, 1 << 20}) {
    LabelOrder order(set, window, 1);
    std::array<std::vector<Label>, 2> epochs;
    for (std::vector<Label>& epoch : epochs) {
      epoch.resize(set.to_learn());
      order.draw(epoch, 2);
      CHECK(in_order(epoch) == in_order(expected));
    }
    CHECK_FALSE(std::ranges::equal(epochs[0], epochs[1], {}, &Label::value, &Label::value));
  }
}

TEST_CASE("learning lowers the held-out error, to the same bytes on any threads and resumed") {
  const testing::TempFolder folder;
  const LabelSet set({kStored});
  const auto unbroken = learner_of(set);
  const double untrained = unbroken->held_out_error(1).value_or(0);
  train_until(*unbroken, 2560);
  const Checkpoint checkpoint = testing::checkpoint_of(*unbroken, folder / "checkpoint.d7n");
  train_until(*unbroken, 12800);
  CHECK(unbroken->held_out_error(3).value_or(untrained) < untrained / 4);

  const auto resumed = learner_of(set, &checkpoint);
  train_until(*resumed, 12800, 3);
  CHECK(resumed->save(folder / "b.d7n") == unbroken->save(folder / "a.d7n"));

  const auto trained = read_network<ValueNetwork>(folder / "a.d7n");
  CHECK(trained.network.shape().predicts_error);
  CHECK(trained.history.seeds_read.front() == SeedRange{0x01000000, 40});
  CHECK(std::ranges::count(trained.history.seeds_read, SeedRange{0x4e000000, 54016}) == 1);
  const auto input_rows = trained.network.rows.span().subspan(std::size_t{64} * kBasicFeatureCount);
  CHECK(std::ranges::any_of(input_rows, [](int weight) { return weight != 0; }));
}

TEST_CASE("the last batch holds only the labels that are left") {
  const LabelSet set({kStored});
  REQUIRE(set.to_learn() % kSmall.batch != 0);
  const auto learner = learner_of(set, nullptr, set.to_learn());
  train_until(*learner, UINT64_MAX);
  CHECK(learner->totals().moves == set.to_learn());
}

}  // namespace drop7::labels_test
