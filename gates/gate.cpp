#include "gates/gate.h"

#include <fmt/format.h>
#include <hwy/targets.h>

#include <algorithm>
#include <bit>
#include <iterator>

#include "base/runtime/host.h"
#include "base/runtime/vector_target.h"
#include "base/text/text.h"
#include "drop7/error.h"

namespace drop7 {

GateResult run_gate(const Gate& gate) {
  if (stop_requested()) throw Interrupted("interrupted in the checks, before any game");
  try {
    return {gate.name, true, gate.check()};
  } catch (const UserError&) {
    throw;
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& failure) {
    return {gate.name, false, failure.what()};
  }
}

std::string to_text(const GateResult& result) {
  return fmt::format("{}  {:<44}  {}", result.passed ? "PASS" : "FAIL", result.name, result.detail);
}

void require_at(bool holds, std::string_view fault, const Position& position) {
  if (holds) return;
  throw GateFailure(fmt::format("{} at {}", fault, to_text(position)));
}

bool identical(double a, double b) {
  return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
}

void append(Gates& gates, Gates more) { std::ranges::move(more, std::back_inserter(gates)); }

std::string for_each_vector_target(const std::function<void(const std::string&)>& work) {
  std::vector<std::string> names;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    const VectorTargetScope forced(target);
    work(names.emplace_back(hwy::TargetName(target)));
  }
  return join(names, ", ");
}

}  // namespace drop7
