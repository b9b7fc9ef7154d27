#pragma once

// A gate is a named check that results can be trusted. Each is made by a function that is handed
// the thing to check, so that a test can hand it a faulty one.

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "gates/samples.h"

namespace drop7 {

// The message is one line that shows the fault.
class GateFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Gate {
  std::string name;  // like "fair: mirror symmetry"
  // Returns what it covered, like "400 positions", or throws GateFailure.
  std::function<std::string()> check;
};
using Gates = std::vector<Gate>;

struct GateResult {
  std::string name;
  bool passed = false;
  std::string detail;
};

// Any exception fails the gate, except UserError and Interrupted, which are passed on.
GateResult run_gate(const Gate& gate);

// "PASS  name  detail", with no newline.
std::string to_text(const GateResult& result);

// Both throw GateFailure unless `holds`; the second with "FAULT at BOARD NEXT RISE".
void require_that(bool holds, std::string_view fault);
void require_at(bool holds, std::string_view fault, const Position& position);

using Positions = std::vector<Position>;
using Sampler = Positions (*)(std::size_t count);

// A gate that hands `check` so many positions together.
Gate batch_gate(std::string name, std::size_t count,
                const std::function<void(const Positions&)>& check,
                Sampler sample = sample_positions);
// One that hands them over in turn, and adds the position to the message of a failure.
Gate position_gate(std::string name, std::size_t count,
                   const std::function<void(const Position&)>& check,
                   Sampler sample = sample_positions);
// The same gate, run on each vector target.
Gate on_every_target(const Gate& gate);

// Whether two numbers have the same bits.
bool identical(double a, double b);

void append(Gates& gates, const Gates& more);

// Calls `work` with each vector target that the processor has, best first, and returns their names.
// It adds the target to the message of a GateFailure.
std::string for_each_vector_target(const std::function<void()>& work);

}  // namespace drop7
