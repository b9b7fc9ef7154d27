// A check is a named test that results can be trusted. Each is made by a function that is handed
// the thing to check, so that a test can hand it a faulty one.
#pragma once

#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "drop7/position.h"

namespace drop7 {

// Positions for checks and tests. They are the same on every call.

// From no seeded game: unfinished positions, in turn met in random play and built to be awkward:
// towers, runs of ones and twos, symmetric boards, discs that are about to pop. A smaller count
// gives a prefix.
std::vector<Position> sample_positions(std::size_t count);

// Every `step`th position that a policy meets, game after game from that seed.
std::vector<Position> positions_met(const std::string& policy, std::uint32_t first_seed,
                                    std::size_t count, int step);

// Games that have ended, by a rise or by a full board.
std::vector<Position> finished_positions();

// The message is one line that shows the fault.
class CheckFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Check {
  std::string name;  // like "fair: mirror symmetry"
  // Returns what it covered, like "400 positions", or throws CheckFailure.
  std::function<std::string()> verify;
};
using Checks = std::vector<Check>;

struct CheckResult {
  std::string name;
  bool passed = false;
  std::string detail;
};

// Any exception fails the check, except UserError and Interrupted, which are passed on.
CheckResult run_check(const Check& check);

// "PASS  name  detail", with no newline.
std::string to_text(const CheckResult& result);

// Both throw CheckFailure unless `holds`; the second with "FAULT at BOARD NEXT RISE".
void require_that(bool holds, std::string_view fault);
void require_at(bool holds, std::string_view fault, const Position& position);

using Positions = std::vector<Position>;
using Sampler = Positions (*)(std::size_t count);

// A check that hands `check` so many positions together.
Check batch_check(std::string name, std::size_t count,
                  const std::function<void(const Positions&)>& verify,
                  Sampler sample = sample_positions);
// One that hands them over in turn, and adds the position to the message of a failure.
Check position_check(std::string name, std::size_t count,
                     const std::function<void(const Position&)>& verify,
                     Sampler sample = sample_positions);
// The same check, run on each vector target.
Check on_every_target(const Check& check);

// Whether two numbers have the same bits.
bool identical(double a, double b);

void append(Checks& checks, const Checks& more);

// Calls `work` with each vector target that the processor has, best first, and returns their names.
// It adds the target to the message of a CheckFailure.
std::string for_each_vector_target(const std::function<void()>& work);

}  // namespace drop7
