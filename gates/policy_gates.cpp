#include "gates/policy_gates.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/runtime/parallel.h"
#include "gates/plain/search.h"
#include "search/root.h"

namespace drop7 {
namespace {

std::vector<Decision> answers(const Policy& policy, const Positions& positions) {
  std::vector<Decision> decisions;
  decisions.reserve(positions.size());
  for (const Position& position : positions) decisions.push_back(policy.decide(position));
  return decisions;
}

std::string gate_name(const SharedPolicy& policy, const char* check) {
  return policy->info().name + ": " + check;
}

void check_legal(const Policy& policy, const Position& position, ColumnSet allowed) {
  const ColumnSet playable = allowed & open_columns(position.board);
  const int column = policy.decide_among(position, allowed).column;
  const bool legal = playable == 0 ? column == kNoColumn
                                   : column >= 0 && column < kColumns && contains(playable, column);
  require_at(legal, fmt::format("column {} is not legal", column), position);
}

}  // namespace

bool same_answer(const Decision& a, const Decision& b) {
  return a.column == b.column &&
         std::ranges::equal(a.values, b.values, [](const auto& x, const auto& y) {
           return x && y ? identical(*x, *y) : !x && !y;
         });
}

Gate legality_gate(const SharedPolicy& policy, std::size_t count) {
  return batch_gate(gate_name(policy, "legality"), count, [=](const Positions& positions) {
    for (std::uint32_t i = 0; i < count; ++i) {
      Position walled = positions[i];
      walled.board.fill(column_cells(i % kColumns) & ~walled.board.occupied(), kSolid);
      check_legal(*policy, walled, kEveryColumn);
      check_legal(*policy, positions[i], mix(i) & kEveryColumn);  // none at first
    }
  });
}

Gate finite_policy_gate(const SharedPolicy& policy, std::size_t count) {
  return position_gate(gate_name(policy, "finite values"), count, [=](const Position& position) {
    for (const std::optional<double>& value : policy->decide(position).values)
      require_that(std::isfinite(value.value_or(0)), "a value is not finite");
  });
}

Gate information_gate(const SharedPolicy& policy, std::size_t count) {
  constexpr std::size_t kPublicBytes = sizeof(Board) + 2;
  return batch_gate(gate_name(policy, "information boundary"), count, [=](const Positions& all) {
    const std::vector<Decision> first = answers(*policy, all);
    for (std::size_t i = count; i-- > 0;) {
      Position again;
      std::memset(static_cast<void*>(&again), static_cast<int>(0xa5 + i), sizeof again);
      std::memcpy(static_cast<void*>(&again), &all[i], kPublicBytes);
      require_at(same_answer(policy->decide(again), first[i]),
                 "the same public position gets another answer", again);
    }
    for (const Position& ended : finished_positions())
      require_at(same_answer(policy->decide(ended), {}), "a finished game gets an answer", ended);
  });
}

Gate mirror_gate(const SharedPolicy& policy, std::size_t count) {
  return position_gate(gate_name(policy, "mirror symmetry"), count, [=](const Position& position) {
    if (position == mirrored(position)) return;
    Decision expected = policy->decide(position);
    expected.column = kColumns - 1 - expected.column;
    std::ranges::reverse(expected.values);
    require_that(same_answer(policy->decide(mirrored(position)), expected),
                 "the mirror image is played differently");
  });
}

Gate policy_vector_gate(const SharedPolicy& policy, std::size_t count) {
  return {gate_name(policy, "same on every vector target"), [=] {
            const Positions all = sample_positions(count);
            const std::vector<Decision> usual = answers(*policy, all);
            return for_each_vector_target([&] {
              for (std::size_t i = 0; i < count; ++i) {
                const Decision decision = policy->decide(all[i]);
                require_at(same_answer(decision, usual[i]) && decision.work == usual[i].work,
                           "the policy gives another answer", all[i]);
              }
            });
          }};
}

Gate thread_gate(const SharedPolicy& serial, const SharedPolicy& threaded, std::size_t count) {
  return batch_gate(gate_name(serial, "same on 1 and N threads"), count, [=](const Positions& all) {
    const std::vector<Decision> expected = answers(*serial, all);
    parallel_for(2, count, [&](std::uint64_t i) {
      require_at(same_answer(threaded->decide(all[i]), expected[i]),
                 "more threads give another answer", all[i]);
    });
  });
}

Gate plain_search_gate(const SharedPolicy& policy, const std::shared_ptr<const Leaf>& leaf,
                       const SearchShape& shape, std::size_t count) {
  return position_gate(gate_name(policy, "against the plain search"), count, [=](const auto& at) {
    require_that(same_answer(policy->decide(at), plain_search(*leaf, shape, at)),
                 "the answers differ");
  });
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
