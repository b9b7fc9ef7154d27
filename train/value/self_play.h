#pragma once

// One slice of self-play: it plays its games, and buffers their boards with their targets.

#include <cstdint>
#include <vector>

#include "base/files/stream.h"
#include "drop7/seeded_game.h"
#include "search/one_ply.h"
#include "train/learner.h"
#include "train/value/sample.h"
#include "train/value/search_player.h"
#include "train/value/settings.h"

namespace drop7 {

class alignas(64) SelfPlay {
 public:
  // Slice i plays the seeds i, i + kBatchSlices, … of the block, starting over when it runs out.
  SelfPlay(const ValueSettings& settings, int slice);

  // `one_ply` must value boards with `network`.
  void play_move(const ValueNetwork& network, OnePly& one_ply);
  // The same with a search. Each visited board that it buffers counts as a move too.
  void play_move(const ValueNetwork& network, OnePly& one_ply, const SearchPlayer& player);

  // From one-ply play to expanded boards, in the middle of a game.
  void go_on_with(const SearchTraining& search);

  // Whether the shuffle buffer is full enough to give `count` samples that are well shuffled.
  bool can_draw(int count) const;
  ValueSample draw();
  int buffered() const { return static_cast<int>(shuffle_buffer_.size()); }
  // Those and the moves of the game in hand, which are buffered when it ends or when this is asked.
  std::size_t waiting() const {
    return shuffle_buffer_.size() + (settings_.learns_expanded() ? 0 : steps_.size());
  }
  void buffer_game_so_far();

  const TrainingTotals& totals() const { return totals_; }
  // For a slice that another rank plays.
  void set_totals(const TrainingTotals& totals) { totals_ = totals; }

  void write_state(ByteSink& out) const;
  void read_state(ByteSource& in);

 private:
  struct Step {
    ValueSample sample;  // whose target is, so far, the network's own estimate
    float surprise;      // how much more the chosen column was worth than that
    std::uint8_t column;
  };

  std::uint32_t seed() const;
  std::uint32_t random_bits();
  Step step_worth(const Position& position, float estimate, int column, double points);
  Step one_ply_step(const ValueNetwork& network, OnePly& one_ply, const Position& position);
  void play_expanding(const Leaf& leaf, const TreeSettings& tree);
  void take(const Step& step);
  void finish_game();

  ValueSettings settings_;
  int slice_;
  TrainingTotals totals_;
  SeededGame game_;
  std::uint64_t score_ = 0;
  std::uint32_t draws_ = 0;
  std::vector<Step> steps_;
  std::vector<ValueSample> shuffle_buffer_;
};

}  // namespace drop7
