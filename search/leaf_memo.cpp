#include "search/leaf_memo.h"

#include <algorithm>
#include <span>
#include <utility>

namespace drop7 {

void LeafMemo::evaluate() {
  evaluated_tickets_ = places_.size();
  const std::size_t first = values_.size();
  if (first == boards_.size()) return;
  values_.resize(boards_.size());
  const auto boards = std::span(boards_).subspan(first);
  if (kept_ == kValuesOnly) return leaf_.evaluate(boards, std::span(values_).subspan(first));
  errors_.resize(boards_.size());
  leaf_.evaluate_with_errors(boards, std::span(values_).subspan(first),
                             std::span(errors_).subspan(first));
}

void LeafMemo::keep_up() {
  if (evaluated_tickets_ >= kMostTickets && evaluated_tickets_ == places_.size()) {
    places_.clear();
    evaluated_tickets_ = 0;
    if (boards_.size() >= kMostBoards) {
      boards_.clear();
      values_.clear();
      std::ranges::fill(known_, Entry());
    }
  }
  if (2 * places_.size() > tickets_.size()) {
    std::vector<Entry> larger(4 * tickets_.size());
    for (const Entry& entry : tickets_) larger[entry.check & (larger.size() - 1)] = entry;
    tickets_ = std::move(larger);
  }
  if (2 * boards_.size() > known_.size()) grow_known();
  upkeep_at_ = std::min({tickets_.size() / 2 + 1, kMostTickets,
                         places_.size() + known_.size() / 2 + 1 - boards_.size()});
}

void LeafMemo::grow_known() {
  for (const Entry& entry : std::exchange(known_, std::vector<Entry>(4 * known_.size()))) {
    if (entry.number == kNone) continue;
    std::size_t slot = entry.check;
    while (known_[slot & (known_.size() - 1)].number != kNone) ++slot;
    known_[slot & (known_.size() - 1)] = entry;
  }
  boards_.reserve(known_.size() / 2 + 1);
}

}  // namespace drop7
