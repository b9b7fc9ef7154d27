// Each check is shown a planted fault, and must fail.

#include <doctest/doctest.h>
#include <hwy/targets.h>

#include <cmath>
#include <ostream>
#include <thread>

#include "base/runtime/parallel.h"
#include "base/runtime/vector_target.h"
#include "checks/leaf_checks.h"
#include "checks/plain/search.h"
#include "checks/policy_checks.h"
#include "checks/suite.h"
#include "search/fair/leaf.h"
#include "tests/search/low_leaf.h"
#include "tests/support/temp_folder.h"

namespace drop7::checks_test {
namespace {

constexpr std::size_t kCount = 40;

void check_fails(const Check& check, const std::string& fault) {
  const CheckResult result = run_check(check);
  INFO(to_text(result));
  CHECK_FALSE(result.passed);
  CHECK(testing::contains(result.detail, fault));
}

double nudged(double value) { return std::nextafter(value, 1e300); }

// The fair leaf, with each value passed through a fault.
class FaultyLeaf final : public Leaf {
 public:
  using Fault = std::function<double(double value, const Position&, std::size_t index_in_batch)>;
  FaultyLeaf(Fault fault, bool admits_reading)
      : fault_(std::move(fault)), admits_reading_(admits_reading) {}

  void evaluate(std::span<const Position> positions, std::span<double> values) const override {
    fair_->evaluate(positions, values);
    for (std::size_t i = 0; i < positions.size(); ++i)
      values[i] = fault_(values[i], positions[i], i);
  }
  bool reads_next_disc() const override { return admits_reading_; }

 private:
  std::shared_ptr<const Leaf> fair_ = make_fair_leaf();
  Fault fault_;
  bool admits_reading_;
};

LoadedLeaf faulty_leaf(FaultyLeaf::Fault fault, bool admits_reading = true) {
  return {std::make_shared<FaultyLeaf>(std::move(fault), admits_reading), {"faulty"}};
}

// fair-d1s7, with each decision passed through a fault.
class FaultyPolicy final : public Policy {
 public:
  using Fault = std::function<void(Decision&, const Position&)>;
  explicit FaultyPolicy(Fault fault) : fault_(std::move(fault)) {}

  Decision decide_among(const Position& position, ColumnSet allowed) const override {
    Decision decision = sound_->decide_among(position, allowed);
    fault_(decision, position);
    return decision;
  }
  PolicyInfo info() const override { return {"faulty"}; }

 private:
  SharedPolicy sound_ = make_policy({"fair-d1s7"});
  Fault fault_;
};

SharedPolicy faulty_policy(FaultyPolicy::Fault fault) {
  return std::make_shared<FaultyPolicy>(std::move(fault));
}

void nudge_if(bool faulty, Decision& decision) {
  if (faulty && decision.values[3]) decision.values[3] = nudged(decision.values[3].value());
}

bool on_last_target() {
  const std::size_t in_use = forced_dispatch_index;
  const VectorTargetScope last(hwy::SupportedAndGeneratedTargets().back());
  return in_use == forced_dispatch_index;
}

}  // namespace

TEST_CASE("the game's checks see their faults") {
  const auto write = [](const Board& board) { return to_text(board); };
  check_fails(board_text_check([](const Board& board) { return to_text(mirrored(board)); },
                               [](std::string_view text) { return mirrored(parse_board(text)); }),
              "the text is wrong");
  check_fails(
      board_text_check(write, [](std::string_view text) { return canonical(parse_board(text)); }),
      "misread");
  check_fails(simulator_check([](Position& position, int column, Mulberry32& reveals) {
                MoveResult move = play_move(position, column, reveals);
                if (move.waves >= 6) ++move.points;
                return move;
              }),
              "plays differently");
}

TEST_CASE("a leaf's checks see a predicted error that is no error") {
  class CertainLeaf final : public LowLeaf {
   public:
    bool predicts_errors() const override { return true; }
    void evaluate_with_errors(std::span<const Position> positions, std::span<double> values,
                              std::span<double> errors) const override {
      evaluate(positions, values);
      std::ranges::fill(errors, 0);
    }
  };
  check_fails(finite_leaf_check({std::make_shared<CertainLeaf>(), {"certain"}}, kCount),
              "a predicted error");
}

TEST_CASE("a leaf's checks see their faults") {
  check_fails(finite_leaf_check(faulty_leaf([](double value, const Position& position, auto) {
                                  return position.board.is_open(0) ? value : NAN;
                                }),
                                kCount),
              "not finite");
  check_fails(leaf_batch_check(faulty_leaf([](double value, const Position&, std::size_t index) {
                                 return index == 5 ? nudged(value) : value;
                               }),
                               kCount),
              "depends on its batch");
  check_fails(
      leaf_batch_check(
          faulty_leaf([](double value, const Position&, auto) { return value; }, false), kCount),
      "reads the next disc");
  // A mirror image differs only in the last bits.
  check_fails(leaf_reference_check(
                  load_leaf({"fair"}),
                  [](const Position& position) {
                    return plain_fair_leaf(mirrored(position), published_fair_weights());
                  },
                  500),
              "the values differ");
}

TEST_CASE("the vector checks see a target that differs") {
  check_fails(leaf_vector_check(faulty_leaf([](double value, const Position&, auto) {
                                  return on_last_target() ? nudged(value) : value;
                                }),
                                kCount),
              "gives another value");
  check_fails(policy_vector_check(faulty_policy([](Decision& decision, const Position&) {
                                    nudge_if(on_last_target(), decision);
                                  }),
                                  kCount),
              "gives another answer");
}

TEST_CASE("forcing a vector target holds for a call and its workers, and for no other thread") {
  std::vector<std::size_t> chosen;
  for_each_vector_target([&] {
    chosen.push_back(forced_dispatch_index);
    run_workers(3, [&](int) { CHECK(forced_dispatch_index == chosen.back()); });
    std::thread([] { CHECK(forced_dispatch_index == 0); }).join();
  });
  CHECK(chosen.size() == hwy::SupportedAndGeneratedTargets().size());
  for (std::size_t i = 1; i < chosen.size(); ++i) CHECK(chosen[i] > chosen[i - 1]);
}

TEST_CASE("the information check sees each leak") {
  const auto check_leak = [](FaultyPolicy::Fault fault, const std::string& message) {
    check_fails(information_check(faulty_policy(std::move(fault)), kCount), message);
  };
  std::size_t moves = 0;
  check_leak([&](Decision& decision, const Position&) { nudge_if(++moves > kCount, decision); },
             "another answer");
  check_leak(
      [](Decision& decision, const Position& position) {
        nudge_if(reinterpret_cast<const unsigned char*>(&position)[sizeof position - 1] > 0xa5,
                 decision);
      },
      "another answer");
  check_leak(
      [](Decision& decision, const Position& position) {
        if (position.moves_until_rise == 0) decision.column = 3;
      },
      "a finished game");
}

TEST_CASE("a policy's other checks see their faults") {
  const SharedPolicy central = faulty_policy([](Decision& decision, const Position&) {
    if (decision.column != kNoColumn) decision.column = 2;
  });
  check_fails(legality_check(central, kCount), "column 2 is not legal");
  check_fails(mirror_check(central, kCount), "mirror image");
  check_fails(finite_policy_check(faulty_policy([](Decision& decision, const Position&) {
                                    decision.values[6] = INFINITY;
                                  }),
                                  kCount),
              "not finite");
  const SharedPolicy rounding = faulty_policy([](Decision& decision, const Position& position) {
    nudge_if(position.moves_until_rise == 1, decision);
  });
  check_fails(thread_check(make_policy({"fair-d1s7"}), rounding, kCount), "more threads");
  check_fails(plain_search_check(rounding, make_fair_leaf(), {1, 7}, kCount), "answers differ");
}

TEST_CASE("every leaf and policy passes the quick checks") {
  const std::vector<PolicySpec> specs = {
      {"fair-d5"},
      {.policy = "fair-d2", .parameters = {{"roughness", -7.3}, {"direct_potential", 0.1}}},
      {"value-d3"},
      {.policy = "value-d2", .blend = 0.3},
      {.policy = "ntuple-d2", .blend = 0},
      {"value-direct"},
      {.policy = "best", .effort = "quick"}};
  for (const PolicySpec& spec : specs) {
    const std::vector<CheckResult> results = run_quick_checks(spec);
    CHECK(results.size() >= 9);
    for (const CheckResult& result : results)
      CHECK_MESSAGE(result.passed, spec.policy, ": ", to_text(result));
  }
}

TEST_CASE("the search is exact at its limits") {
  const LoadedLeaf fair = load_leaf({"fair"});
  const auto check_passes = [](const Check& check) {
    const CheckResult result = run_check(check);
    CHECK_MESSAGE(result.passed, to_text(result));
  };
  for (const SearchShape shape : {SearchShape{1, kMaxStrata}, {2, 14}, {4, 1}}) {
    check_passes(plain_search_check(make_reference_policy(fair, shape.depth, shape.strata),
                                    fair.leaf, shape, 3));
  }
  // These are cut into parts at several depths, and differently with more threads.
  for (const SearchShape shape : {SearchShape{2, 400}, {4, 7}, {7, 1}}) {
    check_passes(thread_check(make_reference_policy(fair, shape.depth, shape.strata),
                              make_reference_policy(fair, shape.depth, shape.strata, 5), 2));
  }
}

}  // namespace drop7::checks_test
