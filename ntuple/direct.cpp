#include "ntuple/direct.h"

#include "drop7/strata.h"
#include "ntuple/evaluate.h"

namespace drop7 {

template <class Count>
int DirectPlayer::sample_column(const Position& position, int column, std::uint32_t node,
                                Count samples) {
  for (int sample = 0; sample < samples; ++sample) {
    Position after = position;
    const MoveResult move = play_move(after, column, ChanceSample(node, sample, samples));
    outcomes_.push_back({rises_paid(move), move.over ? -1 : static_cast<int>(boards_.size())});
    if (!move.over) boards_.push_back(after);
    if (sample == 0 && move.revealed == 0) return 1;
  }
  return samples;
}

[[gnu::flatten]] DirectChoice DirectPlayer::choose(const Tables& tables, const Position& position,
                                                   unsigned allowed) {
  DirectChoice choice;
  if (position.is_finished()) return choice;
  const bool as_it_is = is_canonical(position.board);
  const Position root = as_it_is ? position : mirrored(position);
  const auto real_column = [&](int column) { return as_it_is ? column : kColumns - 1 - column; };

  outcomes_.clear();
  boards_.clear();
  const std::uint32_t node = node_seed(root, 0);
  std::array<int, kColumns> counts{};
  for (int column = 0; column < kColumns; ++column) {
    if (root.board.is_open(column) && ((allowed >> real_column(column)) & 1) != 0) {
      // As a constant, the usual count spares every draw its divisions.
      counts[column] =
          samples_ == kDirectSamples
              ? sample_column(root, column, node, std::integral_constant<int, kDirectSamples>())
              : sample_column(root, column, node, samples_);
    }
  }
  values_.resize(boards_.size());
  evaluate_tables(tables, boards_, values_);

  const Outcome* outcome = outcomes_.data();
  for (int column = 0; column < kColumns; ++column) {
    if (counts[column] == 0) continue;
    float sum = 0;
    for (const Outcome* end = outcome + counts[column]; outcome != end; ++outcome) {
      sum += outcome->board < 0 ? outcome->paid : outcome->paid + values_[outcome->board];
    }
    choice.rises[real_column(column)] = sum / static_cast<float>(counts[column]);
  }
  for (const int column : kColumnOrder) {
    const std::optional<float>& rises = choice.rises[real_column(column)];
    if (rises && (choice.column < 0 || rises > choice.rises[choice.column])) {
      choice.column = real_column(column);
    }
  }
  choice.work = static_cast<int>(outcomes_.size() + boards_.size());
  return choice;
}

}  // namespace drop7
