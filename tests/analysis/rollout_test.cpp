#include "analysis/rollout.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "play/block.h"
#include "search/policies.h"
#include "stats/statistics.h"
#include "tests/support/editable_policy.h"
#include "tests/support/golden.h"
#include "tests/support/temp_folder.h"

namespace drop7::rollout_test {
namespace {

const Position kTower =
    parse_position("0000000000000070000147000191146078899838888888888", "3", "5");

RolloutFigures figures(const Policy& policy, const RolloutSettings& settings) {
  return roll_out(policy, load_leaf({"value"}), settings).figures;
}

std::vector<double> means(const RolloutFigures& rollout) {
  std::vector<double> all;
  all.reserve(rollout.columns.size());
  for (const ColumnFigures& each : rollout.columns) all.push_back(each.value.mean);
  return all;
}

TEST_CASE("rolling out the opening agrees with the mean of whole games") {
  const auto policy = make_policy({"fair-d1"});
  double mean = 0;
  double variance = 0;
  for (Position opening = opening_position(); opening.next_disc <= kDiscs; ++opening.next_disc) {
    const auto column = static_cast<ColumnSet>(1 << policy->decide(opening).column);
    const MeanAndError value = figures(*policy, {.position = opening,
                                                 .columns = column,
                                                 .seed = opening.next_disc,
                                                 .most_trials = 56,
                                                 .threads = 2})
                                   .columns.at(0)
                                   .value;
    mean += value.mean / kDiscs;
    variance += std::pow(value.standard_error.value_or(0) / kDiscs, 2);
  }
  const std::vector<double> scores =
      scores_of(play_block(*policy, {0x01600000, 3000}, {.threads = 2}));
  CHECK(std::abs(mean - mean_of(scores)) <
        3 * std::hypot(std::sqrt(variance), standard_error_of(scores)));
  CHECK(std::sqrt(variance) < 0.02 * mean);
}

TEST_CASE("rollouts on other seeds differ as much as their errors say") {
  const auto policy = make_policy({"value-direct"});
  std::vector<double> values;
  std::vector<double> leads;
  double value_variance = 0;
  double lead_variance = 0;
  constexpr int kRepeats = 40;
  for (std::uint32_t seed = 0; seed < kRepeats; ++seed) {
    const auto columns = figures(*policy, {.position = kTower,
                                           .columns = 0b1010,
                                           .seed = seed,
                                           .horizon = 2,
                                           .most_trials = 70,
                                           .drops_columns = false,
                                           .threads = 2})
                             .columns;
    values.push_back(columns[0].value.mean);
    leads.push_back(columns[0].value.mean - columns[1].value.mean);
    value_variance += std::pow(columns[0].value.standard_error.value_or(0), 2) / kRepeats;
    lead_variance += std::pow(columns[0].behind.standard_error.value_or(0) +
                                  columns[1].behind.standard_error.value_or(0),
                              2) /
                     kRepeats;
  }
  CHECK(sd_of(values) / std::sqrt(value_variance) == doctest::Approx(1).epsilon(0.3).scale(0));
  CHECK(sd_of(leads) / std::sqrt(lead_variance) == doctest::Approx(1).epsilon(0.3).scale(0));
}

RolloutJob tower_job(const std::string& policy, const RolloutSettings& settings) {
  RolloutJob job;
  job.position = {to_text(kTower.board), "3", "5"};
  job.policy = {policy};
  job.settings = settings;
  return job;
}

TEST_CASE("a rollout drops columns, and is the same on any threads and resumed") {
  const testing::TempFolder folder;
  RolloutJob job = tower_job("fair-d1s1", {.horizon = 2, .precision = 3000});
  job.threads = 1;
  const RolloutFigures whole = run_rollout(job).figures;
  CHECK(std::ranges::min(whole.columns, {}, &ColumnFigures::trials).trials == 56);
  CHECK(whole.columns.at(whole.leader).chance_best > 0.5);

  job.out = folder / "run";
  job.threads = 3;
  RolloutJob shorter = job;
  shorter.settings.precision.reset();
  shorter.trials = 30;
  run_rollout(shorter);
  CHECK(means(run_rollout(job).figures) == means(whole));
  job.settings.horizon = 3;
  CHECK_THROWS_WITH(run_rollout(job), doctest::Contains("horizon has changed from 2 to 3"));
}

TEST_CASE("a kept rollout refuses a policy or a judge that has changed under its name") {
  const testing::TempFolder folder;
  testing::EditablePolicy policy;
  double roughness = 0;
  register_leaf({.name = "mine", .load = [&](const PolicySpec& /*spec*/) {
                   return LoadedLeaf{
                       load_leaf({.policy = "fair", .parameters = {{"roughness", roughness}}}).leaf,
                       {"mine"}};
                 }});
  RolloutJob job = tower_job("editable", {});
  job.judge.spec = {"mine"};
  job.trials = 2;
  job.out = folder / "run";
  run_rollout(job);
  policy.build = 1;
  CHECK_THROWS_WITH(run_rollout(job), doctest::Contains("policy is another player"));
  policy.build = 0;
  roughness = -300;
  CHECK_THROWS_WITH(run_rollout(job), doctest::Contains("judge is another player"));
  roughness = 0;
  CHECK_NOTHROW(run_rollout(job));
  unregister_name("mine");
}

TEST_CASE("a rollout stops at its precision or its time") {
  const auto policy = make_policy({"fair-d1"});
  const auto ending = [&](RolloutSettings settings) {
    settings.position = opening_position();
    settings.columns = 0b0100010;  // mirror images, so that neither is dropped
    settings.horizon = 3;
    return roll_out(*policy, load_leaf({"value"}), settings).ending;
  };
  CHECK(ending({.precision = 1e5}) == "the precision is reached");
  CHECK(ending({.seconds = 1e-6}) == "the time is up");
}

TEST_CASE("a stored rollout of version 1 goes on") {
  const testing::TempFolder folder;
  std::filesystem::copy(testing::source_path("tests/formats/rollout-v1"), folder / "run");
  RolloutJob job = tower_job("fair-d1", {.columns = 0b1000, .horizon = 2});
  job.trials = 5;
  RolloutJob unbroken = job;
  // It began with the network that was built in then.
  unbroken.judge.spec.weights = testing::source_path("models/value.d7n");
  job.out = folder / "run";
  CHECK(means(run_rollout(job).figures) == means(run_rollout(unbroken).figures));
  CHECK(std::ranges::count(folder.read("run/trials.journal"), '\n') == 6);
}

TEST_CASE("a trial's worth is given only where the trials' noise can be measured") {
  const auto worth = [](int horizon, std::uint32_t trials) {
    return figures(*make_policy({"centre"}), {.position = kTower,
                                              .columns = 0b1100,
                                              .horizon = horizon,
                                              .most_trials = trials,
                                              .drops_columns = false})
        .plain_trials;
  };
  CHECK(worth(3, 70).value_or(0) > 1);
  CHECK_FALSE(worth(3, 2).has_value());
  CHECK_FALSE(worth(1, 700).has_value());
}

}  // namespace
}  // namespace drop7::rollout_test
