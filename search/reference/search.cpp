#include <algorithm>
#include <memory>
#include <vector>

#include "base/runtime/host.h"
#include "base/runtime/parallel.h"
#include "search/reference/ply.h"
#include "search/reference_search.h"
#include "search/root.h"

namespace drop7 {
namespace {

// Shorter searches finish, so that their callers can stop between moves.
constexpr std::uint64_t kUninterruptedSimulations = 10'000'000;
// Nodes times strata. Less is not worth waking a thread for.
constexpr std::size_t kSmallestShare = 400;

// A ply borrowed from those that this thread has used before, whose pages are already mapped.
class BorrowedPly {
 public:
  BorrowedPly() {
    if (idle().empty()) {
      ply_ = std::make_unique_for_overwrite<Ply>();
    } else {
      ply_ = std::move(idle().back());
      idle().pop_back();
    }
  }
  BorrowedPly(BorrowedPly&&) = delete;
  ~BorrowedPly() { idle().push_back(std::move(ply_)); }

  Ply* operator->() const { return ply_.get(); }

 private:
  static std::vector<std::unique_ptr<Ply>>& idle() {
    thread_local std::vector<std::unique_ptr<Ply>> plies;
    return plies;
  }

  std::unique_ptr<Ply> ply_;
};

// Values a frontier breadth first, in parts that are small enough for one Ply.
struct Search {
  const Leaf& leaf;
  int strata;
  int threads;

  std::vector<Frontier> parts_of(const Frontier& frontier, std::size_t sharing) const {
    std::size_t nodes = 0;
    for (const DiscSet discs : frontier.wanted) nodes += std::popcount(discs);
    const std::size_t most = Ply::kMostSamples / (std::size_t{kColumns} * strata);
    const std::size_t count =
        std::max(std::min(sharing, nodes * strata / kSmallestShare), nodes / most + 1);
    const std::size_t limit = std::min(most, nodes / count + kDiscs);
    std::vector<Frontier> parts;
    for (std::size_t first = 0, last = 0; first < frontier.wanted.size(); first = last) {
      for (std::size_t size = 0; last < frontier.wanted.size(); ++last) {
        size += std::popcount(frontier.wanted[last]);
        if (size > limit) break;
      }
      parts.push_back(frontier.part(first, last));
    }
    return parts;
  }

  void value_part(const Frontier& part, int depth, SearchCounts& counts) const {
    const BorrowedPly ply;
    value(ply->expand(part, kEveryColumn, {depth, strata}, counts), depth - 1, counts);
    ply->back_up(part);
  }

  void value(const Frontier& frontier, int depth, SearchCounts& counts) const {
    if (frontier.positions.empty()) return;
    if (depth == 0)
      return leaf.evaluate_discs(frontier.positions, frontier.wanted, frontier.values);
    if (counts.simulated > kUninterruptedSimulations && stop_requested()) {
      throw Interrupted("interrupted in the middle of a search");
    }
    // Nearly all the work is in the last ply, so the threads share that alone.
    const int sharing = depth == 1 ? threads : 1;
    const std::vector<Frontier> parts = parts_of(frontier, sharing);
    if (sharing == 1) {
      for (const Frontier& part : parts) value_part(part, depth, counts);
      return;
    }
    std::vector<SearchCounts> shares(parts.size());
    parallel_for(sharing, parts.size(),
                 [&](std::uint64_t i) { value_part(parts[i], depth, shares[i]); });
    for (const SearchCounts& share : shares) counts += share;
  }
};

}  // namespace

SearchCounts& SearchCounts::operator+=(const SearchCounts& more) {
  moves += more.moves;
  simulated += more.simulated;
  leaves += more.leaves;
  valued += more.valued;
  return *this;
}

Decision reference_search(const Leaf& leaf, const SearchShape& shape, int threads,
                          const Position& position, ColumnSet allowed, SearchCounts& counts) {
  const Root root(position, allowed);
  if (root.columns() == 0) return {};
  const DiscSet disc = 1 << (position.next_disc - 1);
  SearchCounts spent;
  const BorrowedPly ply;
  const Frontier children =
      ply->expand({{&root.position(), 1}, {&disc, 1}, {}}, root.columns(), shape, spent);
  Search{leaf, shape.strata, threads}.value(children, shape.depth - 1, spent);

  ColumnValues values;
  for (int column = 0; column < kColumns; ++column) {
    if (contains(root.columns(), column)) values[column] = ply->action(0, column);
  }
  Decision decision = root.choose(values);
  decision.work = spent.simulated + spent.valued;
  decision.depth = shape.depth;
  counts += spent;
  return decision;
}

}  // namespace drop7
