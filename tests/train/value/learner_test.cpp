#include "train/value/learner.h"

#include <doctest/doctest.h>

#include <cmath>
#include <ostream>
#include <set>

#include "drop7/error.h"
#include "nnue/value/network.h"
#include "play/game.h"
#include "tests/support/golden.h"
#include "tests/support/temp_folder.h"
#include "tests/train/checkpoints.h"

namespace drop7::value_learner_test {
namespace {

const ValueSettings kSmall{.width = 64,
                           .pairs = 16,
                           .seeds = {0x01000000, 4096},
                           .move_cap = 3,
                           .batch = 128,
                           .pool = 128};

const SearchTraining kExpanding{{.policy = "value-tree", .parameters = {{"price", 1e4}}},
                                Targets::kExpanded};

void train_until(Learner& learner, std::uint64_t moves, int threads = 1) {
  learner.train(
      {moves, UINT64_MAX, threads, [] { return false; }, [](std::uint64_t) { return 0.0; }});
}

ValueSettings with_search(const SearchTraining& search) {
  ValueSettings settings = kSmall;
  settings.search = search;
  return settings;
}

std::unique_ptr<ValueLearner> resumed_from(const Checkpoint& checkpoint, ValueSettings settings) {
  settings.resumed = &checkpoint;
  auto learner = std::make_unique<ValueLearner>(settings, checkpoint.file);
  testing::take_up(*learner, checkpoint);
  return learner;
}

Checkpoint stored(const std::string& name) {
  return read_checkpoint(testing::source_path("tests/formats/" + name));
}

}  // namespace

TEST_CASE("a resumed value run ends as an unbroken one, on other threads too") {
  const testing::TempFolder folder;
  const auto unbroken = std::make_unique<ValueLearner>(kSmall);
  train_until(*unbroken, 1024);
  const Checkpoint checkpoint = testing::checkpoint_of(*unbroken, folder / "checkpoint.d7n");
  unbroken->save(folder / "midway.d7n");
  train_until(*unbroken, 2048);

  const auto resumed = resumed_from(checkpoint, kSmall);
  train_until(*resumed, 2048, 3);
  CHECK(resumed->save(folder / "b.d7n") == unbroken->save(folder / "a.d7n"));
  CHECK_FALSE(read_network<ValueNetwork>(folder / "a.d7n").network.output_bias ==
              read_network<ValueNetwork>(folder / "midway.d7n").network.output_bias);

  CHECK_THROWS_AS(read_checkpoint(folder / "midway.d7n"), UserError);
}

TEST_CASE("a warm start keeps the network's values, shape and seeds") {
  const testing::TempFolder folder;
  const auto first = std::make_unique<ValueLearner>(kSmall);
  train_until(*first, 1024);
  first->save(folder / "first.d7n", {{0x01100000, 8}});

  const auto second = std::make_unique<ValueLearner>(ValueSettings{.seeds = {0x01200000, 64}},
                                                     folder / "first.d7n");
  CHECK(second->leaf()->value_of(opening_position()) ==
        first->leaf()->value_of(opening_position()));
  second->save(folder / "second.d7n");
  const NetworkHistory history = read_network<ValueNetwork>(folder / "second.d7n").history;
  CHECK(history.moves == 1024);
  CHECK(history.seeds_read ==
        std::vector<SeedRange>{{0x01000000, 384}, {0x01100000, 8}, {0x01200000, 64}});
}

TEST_CASE("training improves play") {
  const auto learner = std::make_unique<ValueLearner>(ValueSettings{
      .width = 64, .pairs = 16, .seeds = {0x01000000, 1 << 16}, .batch = 256, .pool = 4096});
  const auto moves_a_game = [&](std::uint64_t from, std::uint64_t to) {
    train_until(*learner, from, 2);
    const TrainingTotals before = learner->totals();
    train_until(*learner, to, 2);
    return static_cast<double>(to - from) /
           static_cast<double>(learner->totals().games - before.games);
  };
  const double untrained = moves_a_game(4096, 12288);
  CHECK(moves_a_game(49152, 65536) > 1.2 * untrained);
}

TEST_CASE("each way of training on a search gives its own network, resumed or not") {
  const testing::TempFolder folder;
  const PolicySpec quick{.policy = "value-selective",
                         .effort = "quick",
                         .parameters = {{"samples", 2}, {"paths", 1}, {"margin", 0.5}}};
  std::set<double> values;
  for (const SearchTraining& search :
       {SearchTraining{quick},
        {quick, Targets::kSearch},
        {quick, Targets::kPlayed, 2},
        {{"value-d1s2"}, Targets::kSearch, 1},
        kExpanding,
        {{.policy = "best", .parameters = {{"price", 1e4}}}, Targets::kPlayed, 1},
        {{"fair-d1s2"}}}) {
    CAPTURE(values.size());
    const auto unbroken = std::make_unique<ValueLearner>(with_search(search));
    train_until(*unbroken, 1536);
    const auto stopped = std::make_unique<ValueLearner>(with_search(search));
    train_until(*stopped, 512);
    int patience = 40;  // runs out in the middle of a step
    stopped->train(
        {1536, UINT64_MAX, 1, [&] { return --patience < 0; }, [](std::uint64_t) { return 0.0; }});
    const auto resumed = resumed_from(testing::checkpoint_of(*stopped, folder / "checkpoint.d7n"),
                                      with_search(search));
    train_until(*resumed, 1536, 3);
    CHECK(resumed->save(folder / "b.d7n") == unbroken->save(folder / "a.d7n"));
    CHECK(values.insert(resumed->leaf()->value_of(opening_position())).second);
  }
}

TEST_CASE("the tree search takes over for its share, in a run that is resumed on either side") {
  const testing::TempFolder folder;
  ValueSettings staged = kSmall;
  staged.search_share = 0.25;
  const auto train = [](Learner& learner, std::uint64_t moves) {
    learner.train({moves, UINT64_MAX, 2, [] { return false; },
                   [](std::uint64_t done) { return static_cast<double>(done) / 2048; }});
  };
  const auto unbroken = std::make_unique<ValueLearner>(staged);
  train(*unbroken, 2048);
  CHECK(unbroken->leaf()->predicts_errors());
  const std::string whole = unbroken->save(folder / "whole.d7n");
  for (const std::uint64_t pause : {1024, 1792}) {
    const auto stopped = std::make_unique<ValueLearner>(staged);
    train(*stopped, pause);
    const Checkpoint checkpoint = testing::checkpoint_of(*stopped, folder / "checkpoint.d7n");
    CHECK((checkpoint.run.notes.find("player") != nullptr) == (pause > 1536));
    const auto resumed = resumed_from(checkpoint, staged);
    train(*resumed, 2048);
    CHECK(resumed->save(folder / "resumed.d7n") == whole);
  }
}

TEST_CASE("after a budget is raised the learning rate rises slowly, through any further stop") {
  const testing::TempFolder folder;
  const auto train = [](Learner& learner, std::uint64_t steps, double budget) {
    learner.train({steps * kSmall.batch, UINT64_MAX, 1, [] { return false; },
                   [=](std::uint64_t done) { return done / (budget * kSmall.batch); }});
    return learner.learning_rate().value_or(0) / kSmall.learning_rate;
  };
  const auto go_on = [&](Learner& learner) {
    return resumed_from(testing::checkpoint_of(learner, folder / "checkpoint.d7n"), kSmall);
  };
  const auto finished = std::make_unique<ValueLearner>(kSmall);
  const double last = train(*finished, 110, 110);
  CHECK(last < 0.04);
  const auto raised = go_on(*finished);
  CHECK(train(*raised, 120, 1e6) == doctest::Approx(last + 0.05));
  const auto again = go_on(*raised);
  CHECK(train(*again, 130, 1e6) == train(*raised, 130, 1e6));
  CHECK(train(*again, 310, 1e6) == doctest::Approx(1));
}

TEST_CASE("a step that is stopped midway does not hasten the learning rate's rise") {
  const auto rate_after = [](bool is_stopped) {
    const auto learner = std::make_unique<ValueLearner>(with_search(kExpanding));
    learner->train({512, UINT64_MAX, 1, [] { return false; }, [](std::uint64_t) { return 1.0; }});
    int patience = is_stopped ? 1 : 0;  // 1 runs out in the middle of a step
    learner->train(
        {1024, UINT64_MAX, 1, [&] { return --patience < 0; }, [](std::uint64_t) { return 0.0; }});
    train_until(*learner, 1024);
    return learner->learning_rate();
  };
  CHECK(rate_after(true) == rate_after(false));
}

TEST_CASE("the error output is added for the tree search's targets, and a warm start keeps it") {
  const testing::TempFolder folder;
  const auto plain = std::make_unique<ValueLearner>(kSmall);
  train_until(*plain, 1024);
  plain->save(folder / "plain.d7n");
  const auto expanding =
      std::make_unique<ValueLearner>(with_search(kExpanding), folder / "plain.d7n");
  const Position position = opening_position();
  const auto error = [&](const Leaf& leaf) {
    double value = 0;
    double predicted = 0;
    leaf.evaluate_with_errors({&position, 1}, {&value, 1}, {&predicted, 1});
    CHECK(value == leaf.value_of(position));
    return predicted;
  };
  CHECK(expanding->leaf()->value_of(position) == plain->leaf()->value_of(position));
  CHECK(error(*expanding->leaf()) == kErrorAtZero);
  train_until(*expanding, 1024);
  CHECK(error(*expanding->leaf()) != kErrorAtZero);

  expanding->save(folder / "expanding.d7n");
  const auto read = load_leaf({"value", folder / "expanding.d7n"}).leaf;
  CHECK(read->predicts_errors());
  CHECK(error(*read) == error(*expanding->leaf()));
  const auto again = std::make_unique<ValueLearner>(kSmall, folder / "expanding.d7n");
  CHECK(error(*again->leaf()) == error(*read));
  CHECK(again->leaf()->value_of(position) == read->value_of(position));
  CHECK(again->leaf()->predicts_errors());
}

TEST_CASE("a warm start has the shape that was asked for") {
  const std::filesystem::path start = testing::source_path("tests/formats/value-v1.d7n");
  ValueSettings same;
  starting_network(same, start, false);
  CHECK(same.width == 64);
  ValueSettings grown{.width = 128, .pairs = 48, .inputs = {"basic", "numbers"}};
  CHECK(starting_network(grown, start, false).network.shape().pairs == 48);
  CHECK(grown.inputs == std::vector<std::string>{"numbers"});
  CHECK_THROWS_WITH(ValueLearner({.inputs = {"colour"}}, start), doctest::Contains("no input"));
  CHECK(ValueLearner({}, "best").leaf()->value_of(opening_position()) ==
        load_leaf({"value"}).leaf->value_of(opening_position()));
}

TEST_CASE("a run that ends before its pool has filled learns what it made, and no other does so") {
  const auto concluded = [](const ValueSettings& settings, int threads) {
    const auto learner = std::make_unique<ValueLearner>(settings);
    train_until(*learner, 2048);
    const double before = learner->leaf()->value_of(opening_position());
    learner->conclude(threads);
    CHECK(learner->totals().moves == 2048);
    return learner->leaf()->value_of(opening_position()) - before;
  };
  ValueSettings waiting = kSmall;
  waiting.move_cap = kDefaultMoveCap;  // no game ends
  CHECK(concluded(waiting, 1) > 0);
  CHECK(concluded(waiting, 1) == concluded(waiting, 3));
  CHECK(concluded(kSmall, 1) == 0);
}

TEST_CASE("the loss is level where the outputs equal an expanded board's targets") {
  const std::array<float, kDiscs> luck = {-0.75F, 0.25F, 0, 0, 0.5F, 0, 0};
  // A value that is off by just the error that an output of 0 predicts.
  const auto miss = static_cast<float>(kErrorAtZero / kPointsPerUnit);
  const ValueSample sample{opening_position(), 1 - miss, luck};
  Outputs outputs{1};
  std::ranges::transform(luck, outputs.begin() + 1, [](float each) { return each + 3; });
  const Outputs slopes = loss_slopes(sample, outputs);
  CHECK(slopes[0] == doctest::Approx(miss));
  for (int k = 1; k < kValueOutputs; ++k) CHECK(std::abs(slopes[k]) < 1e-6);
  CHECK(std::abs(error_slope(sample, outputs, 0)) < 1e-6);
  // A target for one disc is expected to be further off.
  const ValueSample noisier{opening_position(), 0.25F - std::sqrt(3.0F) * miss};
  CHECK(std::abs(error_slope(noisier, outputs, 0)) < 1e-6);
  CHECK(error_slope(noisier, outputs, 0.5) > 1e-4);

  outputs[2] += 0.1F;
  outputs[kErrorOutput] = -0.1F;
  CHECK(loss_slopes(sample, outputs)[2] > 1e-4);
  CHECK(error_slope(sample, outputs, 0) < -1e-4);
}

TEST_CASE("a fixed policy plays the training games that it would play alone") {
  const auto learner = std::make_unique<ValueLearner>(with_search({{"fair-d1s2"}}));
  train_until(*learner, std::uint64_t{3} * kBatchSlices);
  std::uint64_t points = 0;
  for (int slice = 0; slice < kBatchSlices; ++slice) {
    points +=
        play_game(*make_policy({"fair-d1s2"}), kSmall.seeds[slice], {.move_cap = 3}).value().score;
  }
  CHECK(learner->totals().points == points);
}

TEST_CASE("a search that cannot give what training asks of it is refused") {
  const auto refused = [](const SearchTraining& search, const char* cause) {
    CHECK_THROWS_WITH_AS(std::make_unique<ValueLearner>(with_search(search)),
                         doctest::Contains(cause), UserError);
  };
  refused({{"fair-d2s7"}, Targets::kSearch}, "gives no targets");
  refused({{"fair-d2s7"}, Targets::kPlayed, 1}, "--visited");
  refused({{"value-selective"}, Targets::kExpanded}, "needs --policy best or value-tree");

  refused({{"bets"}}, "unknown policy");
}

TEST_CASE("a version 1 checkpoint resumes") {
  const auto learner = resumed_from(stored("value-checkpoint-v1.d7n"), kSmall);
  CHECK(learner->totals().moves == 512);
  train_until(*learner, 1024);
  CHECK(learner->totals().games == 256);
}

TEST_CASE("a version 3 checkpoint goes on with its traits") {
  const testing::TempFolder folder;
  ValueSettings settings = kSmall;
  settings.move_cap = 1;
  const auto resumed = resumed_from(stored("value-checkpoint-v3.d7n"), settings);
  ValueLearner unbroken(settings, testing::source_path("tests/formats/value-v1.d7n"));
  for (ValueLearner* learner : {resumed.get(), &unbroken}) train_until(*learner, 1024);
  CHECK(resumed->save(folder / "a.d7n") == unbroken.save(folder / "b.d7n"));
}

TEST_CASE("a version 1 checkpoint of expanded boards resumes, and learns those that waited") {
  ValueSettings settings = with_search(kExpanding);
  settings.pool = 1024;
  settings.lambda = 0;
  const auto learner = resumed_from(stored("expanded-checkpoint-v1.d7n"), settings);
  CHECK(learner->totals().moves == 256);
  const double before = learner->leaf()->value_of(opening_position());
  train_until(*learner, 2048);
  CHECK(learner->leaf()->value_of(opening_position()) != before);
}

}  // namespace drop7::value_learner_test
