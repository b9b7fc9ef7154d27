#include <doctest/doctest.h>

#include <cmath>
#include <ostream>

#include "drop7/error.h"
#include "drop7/exponential.h"
#include "tests/support/golden.h"
#include "tests/support/temp_folder.h"
#include "tests/train/checkpoints.h"
#include "train/corpus/maker.h"
#include "train/network/kernels.h"
#include "train/network/weights.h"
#include "train/survival/learner.h"

namespace drop7::survival_survival_test {
namespace {

CorpusJob small_job(std::uint64_t games, const fs::path& out) {
  CorpusJob job;
  job.players = {"fair-d1s5 Random=0.15 share=3", "value-direct random=0.5"};
  job.block.seeds = {0x01300000, games};
  job.out = out;
  job.ledger = ":memory:";
  job.threads = 1;
  return job;
}

void train_until(Learner& learner, std::uint64_t rows, int threads = 1) {
  learner.train({rows, UINT64_MAX, threads, [] { return false; }, {}});
}

NetworkFile<SurvivalNetwork> trained(const std::vector<Corpus>& corpora,
                                     const SurvivalSettings& settings, int threads = 1) {
  const testing::TempFolder folder;
  const auto learner = make_survival_learner(corpora, settings);
  train_until(*learner, UINT64_MAX, threads);
  learner->save(folder / "final.d7n");
  return read_network<SurvivalNetwork>(folder / "final.d7n");
}

}  // namespace

TEST_CASE("an accumulator far out in its range is pulled back, though its unit is clipped") {
  const WeightsOf<SurvivalNetwork> weights(initial_survival_network(kSurvivalShape, 1));
  Activations activations;
  trace_survival(weights.network(), opening_position(), activations);
  activations.accumulators[0][0] = -30'000;
  activations.accumulators[0][1] = 30'000;
  activations.accumulators[0][2] = -10'000;
  std::vector<float> head(weights.layout().size());
  std::vector<float> rows(kSurvivalShape.width);
  backpropagate_survival(weights, activations, {}, head.data(), rows.data());
  CHECK(rows[0] < 0);
  CHECK(rows[1] > 0);
  CHECK(rows[2] == 0);
}

TEST_CASE("rows count what is left of the game, and leave out random moves") {
  // Seven moves, the third at random; the fifth brings a rise.
  std::vector<CorpusRow> rows;
  append_rows({{0x01300000}, {}, std::string{0, 1, 2 + SavedGame::kImposed, 3, 4, 5, 6}}, rows);
  REQUIRE(rows.size() == 6);
  CHECK(rows[0].position.board == opening_position().board);
  CHECK(rows[0].moves_left == 7);
  CHECK(rows[2].moves_left == 4);
  CHECK(rows[3].rises_left == 1);
  CHECK(rows[4].rises_left == 0);
  CHECK(rows[0].censored);
  CHECK_THROWS_AS(append_rows({{0x01300000}, {}, std::string(1, 7)}, rows), UserError);
}

TEST_CASE("the loss's slopes are its differences, and a censored row teaches only what it knows") {
  Outputs outputs{};
  for (int k = 0; k < kSurvivalOutputs; ++k) outputs[k] = 0.25F * static_cast<float>(k) - 0.5F;
  CorpusRow row{{}, 22, 4, 3, 0, false};
  for (int k = 0; k < kSurvivalOutputs; ++k) {
    Outputs up = outputs;
    Outputs down = outputs;
    up[k] += 1.0F / 64;
    down[k] -= 1.0F / 64;
    CHECK(survival_loss_slopes(outputs, row)[k] ==
          doctest::Approx(32 * (survival_loss(up, row) - survival_loss(down, row))).epsilon(1e-3));
  }
  row.censored = true;
  const Outputs slopes = survival_loss_slopes(outputs, row);
  CHECK(slopes[3] < 0);
  CHECK(slopes[4] == 0);
  CHECK(slopes[kLifetimeOutput] == 0);
  for (const double x : {-30.0, -0.35, 0.0, 0.34, 4.6}) {
    CHECK(exponential(x) / std::exp(x) == doctest::Approx(1).epsilon(1e-6));
  }
}

TEST_CASE("a corpus and its network are the same on any threads, and the network predicts") {
  const testing::TempFolder folder;
  make_corpus(small_job(400, folder / "one.d7c"));
  CorpusJob job = small_job(400, folder / "three.d7c");
  job.threads = 3;
  make_corpus(job);
  CHECK(folder.read("one.d7c") == folder.read("three.d7c"));

  const std::vector corpora = {load_corpus(folder / "one.d7c")};
  CHECK(corpora[0].audit.warnings().empty());
  const auto one = trained(corpora, {.epochs = 2, .batch = 256});
  CHECK(trained(corpora, {.epochs = 2, .batch = 256}, 3).sha256 == one.sha256);
  CHECK(one.history.seeds_read == std::vector{job.block.seeds.value()});
  CHECK(measure_fit(one.network, corpora[0].test, 2).correlation.value() > 0.7);

  const std::string whole = folder.read("one.d7c");
  CHECK_THROWS_AS(load_corpus(folder.write("cut.d7c", whole.substr(0, whole.size() - 1))),
                  UserError);
}

TEST_CASE("the audit warns of a skewed corpus, and a share of 0 leaves it out") {
  const testing::TempFolder folder;
  CorpusJob job = small_job(40, folder / "short.d7c");
  job.move_cap = 4;
  make_corpus(job);
  std::vector corpora = {load_corpus(testing::source_path("tests/formats/corpus-v1.d7c"))};
  CHECK(corpora[0].audit.rows(Split::kTraining) == 100);
  const auto weights = [&] {
    return network_bytes(trained(corpora, {.epochs = 1, .batch = 128}).network, {});
  };
  const std::string alone = weights();

  corpora.push_back(load_corpus(folder / "short.d7c"));
  CHECK(testing::contains(corpora[1].audit.text(), "100.0% of the rows have up to 5 moves left"));
  CHECK(weights() != alone);
  corpora[1].share = 0;
  CHECK(weights() == alone);
}

TEST_CASE("a version 1 survival network keeps its values, and is not taken for a value network") {
  const auto file = testing::source_path("tests/formats/survival-v1.d7n");
  const LoadedLeaf leaf = load_leaf({.policy = "survival", .weights = file, .blend = 1});
  CHECK(leaf.leaf->value_of(opening_position()) == doctest::Approx(49'881.2).epsilon(1e-5));
  CHECK_THROWS_AS(load_leaf({"value", file}), UserError);
  CHECK_THROWS_AS(make_policy(parse_mixed_players({"fair-d1 randm=0.1"}).front().policy),
                  UserError);
}

TEST_CASE("a version 1 survival checkpoint ends as an unbroken run") {
  const testing::TempFolder folder;
  CorpusJob job = small_job(20, folder / "c.d7c");
  job.players = {"fair-d1"};
  job.move_cap = 1;
  make_corpus(job);
  const std::vector corpora = {load_corpus(folder / "c.d7c")};
  const SurvivalSettings settings{.epochs = 4, .batch = 128};
  const auto stopped = make_survival_learner(corpora, settings);
  train_until(*stopped, 256);
  testing::checkpoint_of(*stopped, folder / "checkpoint.d7n");
  for (const auto& file : {folder / "checkpoint.d7n",
                           testing::source_path("tests/formats/survival-checkpoint-v1.d7n")}) {
    const auto resumed = make_survival_learner(corpora, settings, file);
    const Checkpoint checkpoint = read_checkpoint(file);
    CHECK_FALSE(first_difference(checkpoint.run.sources, resumed->sources()));
    testing::take_up(*resumed, checkpoint);
    CHECK(resumed->totals().moves == 256);
    train_until(*resumed, UINT64_MAX, 2);
    CHECK(resumed->save(folder / "final.d7n") == trained(corpora, settings).sha256);
  }
}

}  // namespace drop7::survival_survival_test
