#pragma once

// A gate is a named check that results can be trusted. Each is made by a function that is handed
// the thing to check, so that a test can hand it a faulty one.

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "drop7/position.h"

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

// Throws GateFailure with "FAULT at BOARD NEXT RISE" unless `holds`.
void require_at(bool holds, std::string_view fault, const Position& position);

// Whether two numbers have the same bits.
bool identical(double a, double b);

void append(Gates& gates, Gates more);

// Calls `work` with each vector target that the processor has, best first, and returns their names.

std::string for_each_vector_target(const std::function<void(const std::string& name)>& work);

}  // namespace drop7
