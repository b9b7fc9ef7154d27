#include "search/leaf_memo.h"

#include <span>

namespace drop7 {

std::uint32_t LeafMemo::ask(const Position& position) {
  // Entries are checked against the boards, so stale ones do no harm.
  if (values_.size() >= kMostKept && values_.size() == boards_.size()) {
    boards_.clear();
    values_.clear();
  }
  if (2 * boards_.size() > table_.size()) grow_table();
  const auto check = static_cast<std::uint32_t>(PositionHash()(position) >> 32);
  Entry& entry = table_[check & (table_.size() - 1)];
  const bool known = entry.check == check && entry.number < boards_.size() &&
                     boards_[entry.number].board == position.board &&
                     boards_[entry.number].moves_until_rise == position.moves_until_rise;
  if (!known) {
    entry = {check, static_cast<std::uint32_t>(boards_.size())};
    boards_.push_back(position);
  }
  return entry.number;
}

void LeafMemo::evaluate() {
  const std::size_t first = values_.size();
  if (first == boards_.size()) return;
  values_.resize(boards_.size());
  const auto boards = std::span(boards_).subspan(first);
  if (kept_ == kValuesOnly) return leaf_.evaluate(boards, std::span(values_).subspan(first));
  errors_.resize(boards_.size());
  leaf_.evaluate_with_errors(boards, std::span(values_).subspan(first),
                             std::span(errors_).subspan(first));
}

void LeafMemo::grow_table() {
  std::vector<Entry> larger(4 * table_.size());
  for (const Entry& entry : table_) larger[entry.check & (larger.size() - 1)] = entry;
  table_ = std::move(larger);
}

}  // namespace drop7
