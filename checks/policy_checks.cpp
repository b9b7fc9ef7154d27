#include "checks/policy_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <tuple>

#include "base/runtime/parallel.h"
#include "checks/plain/search.h"
#include "search/root.h"

namespace drop7 {
namespace {

std::vector<Decision> answers(const Policy& policy, const Positions& positions) {
  std::vector<Decision> decisions;
  decisions.reserve(positions.size());
  for (const Position& position : positions) decisions.push_back(policy.decide(position));
  return decisions;
}

std::string check_name(const SharedPolicy& policy, const char* verify) {
  return policy->info().name + ": " + verify;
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

Check legality_check(const SharedPolicy& policy, std::size_t count) {
  return batch_check(check_name(policy, "legality"), count, [=](const Positions& positions) {
    for (std::uint32_t i = 0; i < count; ++i) {
      Position walled = positions[i];
      walled.board.fill(column_cells(i % kColumns) & ~walled.board.occupied(), kSolid);
      check_legal(*policy, walled, kEveryColumn);
      check_legal(*policy, positions[i], mix(i) & kEveryColumn);  // none at first
    }
  });
}

Check finite_policy_check(const SharedPolicy& policy, std::size_t count) {
  return position_check(check_name(policy, "finite values"), count, [=](const Position& position) {
    for (const std::optional<double>& value : policy->decide(position).values)
      require_that(std::isfinite(value.value_or(0)), "a value is not finite");
  });
}

Check information_check(const SharedPolicy& policy, std::size_t count) {
  constexpr std::size_t kPublicBytes = sizeof(Board) + 2;
  return batch_check(check_name(policy, "information boundary"), count, [=](const Positions& all) {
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

Check mirror_check(const SharedPolicy& policy, std::size_t count) {
  return position_check(check_name(policy, "mirror symmetry"), count,
                        [=](const Position& position) {
                          if (position == mirrored(position)) return;
                          Decision expected = policy->decide(position);
                          expected.column = kColumns - 1 - expected.column;
                          std::ranges::reverse(expected.values);
                          require_that(same_answer(policy->decide(mirrored(position)), expected),
                                       "the mirror image is played differently");
                        });
}

Check policy_vector_check(const SharedPolicy& policy, std::size_t count) {
  return {check_name(policy, "same on every vector target"), [=] {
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

Check thread_check(const SharedPolicy& serial, const SharedPolicy& threaded, std::size_t count) {
  return batch_check(check_name(serial, "same on 1 and N threads"), count,
                     [=](const Positions& all) {
                       const std::vector<Decision> expected = answers(*serial, all);
                       parallel_for(2, count, [&](std::uint64_t i) {
                         require_at(same_answer(threaded->decide(all[i]), expected[i]),
                                    "more threads give another answer", all[i]);
                       });
                     });
}

Check plain_search_check(const SharedPolicy& policy, const std::shared_ptr<const Leaf>& leaf,
                         const SearchShape& shape, std::size_t count) {
  return position_check(check_name(policy, "against the plain search"), count, [=](const auto& at) {
    require_that(same_answer(policy->decide(at), plain_search(*leaf, shape, at)),
                 "the answers differ");
  });
}

Checks policy_checks(const SharedPolicy& policy, std::size_t count) {
  Checks checks = {legality_check(policy, count), finite_policy_check(policy, count)};
  if (policy->info().repeatable) {
    append(checks, {information_check(policy, count), mirror_check(policy, count),
                    policy_vector_check(policy, count)});
  }
  return checks;
}

namespace {

constexpr std::size_t kPositions = 2000;

auto outcome_of(const MoveResult& move) {
  return std::tie(move.points, move.cleared, move.revealed, move.waves, move.over);
}

}  // namespace

Check board_text_check(std::string (*write)(const Board&), Board (*read)(std::string_view)) {
  return position_check("game: board text round trip", kPositions, [=](const Position& position) {
    std::string expected;
    for (int i = 0; i < kCells; ++i)
      expected += "0123456789"[position.board.at(i % kColumns, kRows - 1 - i / kColumns)];
    require_that(write(position.board) == expected, "the text is wrong");
    require_that(read(expected) == position.board, "the text is misread");
  });
}

Check simulator_check(MoveResult (*play)(Position&, int, Mulberry32&)) {
  const auto verify = [play, moves = 0U](const Position& position) mutable {
    for (int column = 0; column < kColumns; ++column) {
      if (!position.board.is_open(column)) continue;
      Position fast = position;
      Position plain = position;
      Mulberry32 fast_reveals(mix(++moves));
      Mulberry32 plain_reveals = fast_reveals;
      const MoveResult got = play(fast, column, fast_reveals);
      const MoveResult expected =
          plain_move(plain, column, [&] { return disc_from(plain_reveals.next()); });
      require_that(fast == plain && outcome_of(got) == outcome_of(expected),
                   "column " + std::to_string(column) + " plays differently");
    }
  };
  return position_check("game: simulator against the plain rules", kPositions, verify);
}

Checks game_checks() {
  const auto play = [](Position& position, int column, Mulberry32& reveals) {
    return play_move(position, column, reveals);
  };
  return {board_text_check(to_text, parse_board), simulator_check(play)};
}

}  // namespace drop7
