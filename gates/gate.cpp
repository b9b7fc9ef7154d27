#include "gates/gate.h"

#include <fmt/format.h>
#include <hwy/targets.h>

#include <bit>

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

void require_that(bool holds, std::string_view fault) {
  if (!holds) throw GateFailure(std::string(fault));
}

void require_at(bool holds, std::string_view fault, const Position& position) {
  if (!holds) throw GateFailure(fmt::format("{} at {}", fault, to_text(position)));
}

Gate batch_gate(std::string name, std::size_t count,
                const std::function<void(const Positions&)>& check, Sampler sample) {
  return {std::move(name), [=] {
            check(sample(count));
            return fmt::format("{} positions", count);
          }};
}

Gate position_gate(std::string name, std::size_t count,
                   const std::function<void(const Position&)>& check, Sampler sample) {
  const auto check_each = [check](const Positions& positions) {
    for (const Position& position : positions) try {
        check(position);
      } catch (const GateFailure& failure) {
        require_at(false, failure.what(), position);
      }
  };
  return batch_gate(std::move(name), count, check_each, sample);
}

Gate on_every_target(const Gate& gate) {
  return {gate.name, [gate] {
            std::string covered;
            const std::string targets = for_each_vector_target([&] { covered = gate.check(); });
            return covered + ", on " + targets;
          }};
}

bool identical(double a, double b) {
  return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
}

void append(Gates& gates, const Gates& more) {
  gates.insert(gates.end(), more.begin(), more.end());
}

std::string for_each_vector_target(const std::function<void()>& work) {
  std::vector<std::string> names;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) try {
      names.emplace_back(hwy::TargetName(target));
      const VectorTargetScope forced(target);
      work();
    } catch (const GateFailure& failure) {
      throw GateFailure(fmt::format("{}, on {}", failure.what(), names.back()));
    }
  return join(names, ", ");
}

}  // namespace drop7
