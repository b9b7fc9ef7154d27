#include "gates/policy_gates.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/runtime/parallel.h"
#include "gates/plain/search.h"
#include "gates/samples.h"
#include "search/root.h"

namespace drop7 {
namespace {

using PositionList = std::vector<Position>;

bool same_answer(const Decision& a, const Decision& b) {
  return a.column == b.column &&
         std::ranges::equal(a.values, b.values, [](const auto& x, const auto& y) {
           return x && y ? identical(*x, *y) : !x && !y;
         });
}

std::vector<Decision> answers(const Policy& policy, const PositionList& positions) {
  std::vector<Decision> decisions;
  decisions.reserve(positions.size());
  for (const Position& position : positions) decisions.push_back(policy.decide(position));
  return decisions;
}

// A gate that runs `check` on the sampled positions.
Gate sampling_gate(const SharedPolicy& policy, std::string_view name, std::size_t count,
                   std::function<void(const Policy&, const PositionList&)> check) {
  return {fmt::format("{}: {}", policy->info().name, name),
          [policy, count, check = std::move(check)] {
            check(*policy, sample_positions(count));
            return fmt::format("{} positions", count);
          }};
}

void check_legal(const Policy& policy, const Position& position, ColumnSet allowed) {
  const ColumnSet playable = allowed & open_columns(position.board);
  const int column = policy.decide_among(position, allowed).column;
  const bool legal = playable == 0 ? column == kNoColumn
                                   : column >= 0 && column < kColumns && contains(playable, column);
  require_at(legal, fmt::format("column {} is not legal", column), position);
}

void check_legality(const Policy& policy, const PositionList& positions) {
  for (std::uint32_t i = 0; i < positions.size(); ++i) {
    Position walled = positions[i];
    walled.board.fill(column_cells(i % kColumns) & ~walled.board.occupied(), kSolid);
    check_legal(policy, walled, kEveryColumn);
    check_legal(policy, positions[i], mix(i) & kEveryColumn);  // none at first
  }
}

void check_finite(const Policy& policy, const PositionList& positions) {
  for (const Position& position : positions) {
    for (const std::optional<double>& value : policy.decide(position).values) {
      require_at(std::isfinite(value.value_or(0)), "a value is not finite", position);
    }
  }
}

void check_information(const Policy& policy, const PositionList& positions) {
  constexpr std::size_t kPublicBytes = sizeof(Board) + 2;
  const std::vector<Decision> first = answers(policy, positions);
  for (std::size_t i = positions.size(); i-- > 0;) {
    Position again;
    std::memset(static_cast<void*>(&again), static_cast<int>(0xa5 + i), sizeof again);
    std::memcpy(static_cast<void*>(&again), &positions[i], kPublicBytes);
    require_at(same_answer(policy.decide(again), first[i]),
               "the same public position gets another answer", again);
  }
  for (const Position& position : finished_positions()) {
    require_at(same_answer(policy.decide(position), {}), "a finished game gets an answer",
               position);
  }
}

void check_mirror(const Policy& policy, const PositionList& positions) {
  for (const Position& position : positions) {
    if (position == mirrored(position)) continue;
    Decision expected = policy.decide(position);
    expected.column = kColumns - 1 - expected.column;
    std::ranges::reverse(expected.values);
    require_at(same_answer(policy.decide(mirrored(position)), expected),
               "the mirror image is played differently", position);
  }
}

}  // namespace

Gate legality_gate(const SharedPolicy& policy, std::size_t count) {
  return sampling_gate(policy, "legality", count, check_legality);
}

Gate finite_policy_gate(const SharedPolicy& policy, std::size_t count) {
  return sampling_gate(policy, "finite values", count, check_finite);
}

Gate information_gate(const SharedPolicy& policy, std::size_t count) {
  return sampling_gate(policy, "information boundary", count, check_information);
}

Gate mirror_gate(const SharedPolicy& policy, std::size_t count) {
  return sampling_gate(policy, "mirror symmetry", count, check_mirror);
}

Gate policy_vector_gate(const SharedPolicy& policy, std::size_t count) {
  return {policy->info().name + ": same on every vector target", [policy, count] {
            const PositionList positions = sample_positions(count);
            const std::vector<Decision> usual = answers(*policy, positions);
            return for_each_vector_target([&](const std::string& target) {
              for (std::size_t i = 0; i < count; ++i) {
                const Decision decision = policy->decide(positions[i]);
                require_at(same_answer(decision, usual[i]) && decision.work == usual[i].work,
                           target + " gives another answer", positions[i]);
              }
            });
          }};
}

Gate thread_gate(const SharedPolicy& serial, const SharedPolicy& threaded, std::size_t count) {
  const auto check = [threaded](const Policy& policy, const PositionList& positions) {
    const std::vector<Decision> expected = answers(policy, positions);
    parallel_for(2, positions.size(), [&](std::uint64_t i) {
      require_at(same_answer(threaded->decide(positions[i]), expected[i]),
                 "more threads give another answer", positions[i]);
    });
  };
  return sampling_gate(serial, "same on 1 and N threads", count, check);
}

Gate plain_search_gate(const SharedPolicy& policy, const std::shared_ptr<const Leaf>& leaf,
                       const SearchShape& shape, std::size_t count) {
  const auto check = [leaf, shape](const Policy& fast, const PositionList& positions) {
    for (const Position& position : positions) {
      require_at(same_answer(fast.decide(position), plain_search(*leaf, shape, position)),
                 "the answers differ", position);
    }
  };
  return sampling_gate(policy, "against the plain search", count, check);
}

Gates policy_gates(const SharedPolicy& policy, std::size_t count) {
  Gates gates = {legality_gate(policy, count), finite_policy_gate(policy, count)};
  if (policy->info().repeatable) {
    append(gates, {information_gate(policy, count), mirror_gate(policy, count),
                   policy_vector_gate(policy, count)});
  }
  return gates;
}

}  // namespace drop7
