// Checks for the simulator, and for any policy. Each of the latter samples `count` positions, and
// its name begins with the policy's.
#pragma once

#include "checks/check.h"
#include "drop7/move.h"
#include "drop7/random.h"
#include "search/policies.h"
#include "search/reference_search.h"

namespace drop7 {

using SharedPolicy = std::shared_ptr<const Policy>;

// The same column, and values with the same bits.
bool same_answer(const Decision& a, const Decision& b);

// The column is open and allowed, and there is one whenever there can be.
Check legality_check(const SharedPolicy& policy, std::size_t count);

Check finite_policy_check(const SharedPolicy& policy, std::size_t count);

// The answer depends on the public position alone: not on what was asked before, nor on the bytes
// between a Position's members. A finished game has no answer.
Check information_check(const SharedPolicy& policy, std::size_t count);

// A mirrored position gets the mirrored column and values.
Check mirror_check(const SharedPolicy& policy, std::size_t count);

Check policy_vector_check(const SharedPolicy& policy, std::size_t count);

// `threaded` is `serial` with several search threads, and is asked from several threads at once.
Check thread_check(const SharedPolicy& serial, const SharedPolicy& threaded, std::size_t count);

// The column and every value are those of plain_search.
Check plain_search_check(const SharedPolicy& policy, const std::shared_ptr<const Leaf>& leaf,
                         const SearchShape& shape, std::size_t count);

// The first five, or only two for a policy that is not repeatable.
Checks policy_checks(const SharedPolicy& policy, std::size_t count);

// Text and back gives the same board, and the text shows each cell in its place.
Check board_text_check(std::string (*write)(const Board&), Board (*read)(std::string_view));

// Every move gives the position, points and counts of plain_move.
Check simulator_check(MoveResult (*play)(Position&, int column, Mulberry32& reveals));

// Both, on the real things.
Checks game_checks();

}  // namespace drop7
