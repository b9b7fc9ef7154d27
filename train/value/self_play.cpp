#include "train/value/self_play.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text/document.h"
#include "drop7/error.h"
#include "nnue/value/network.h"
#include "play/moves.h"
#include "search/tree/tree.h"

namespace drop7 {
namespace {

constexpr Race kRace{.first = 2, .most = kDiscs, .margin = 1.5 * kRisePoints, .only_chooses = true};

float estimate_of(const ValueNetwork& network, const Position& position) {
  ValueActivations activations;
  trace_value(network, position, activations);
  return value_with_disc(activations.outputs, position.next_disc);
}

}  // namespace

SelfPlay::SelfPlay(const ValueSettings& settings, int slice)
    : settings_(settings), slice_(slice), game_(seed()) {}

std::uint32_t SelfPlay::seed() const {
  return settings_.seeds[(totals_.games * kBatchSlices + slice_) % settings_.seeds.count];
}

std::uint32_t SelfPlay::random_bits() {
  return mix(mix(++draws_) + (settings_.seeds.start + slice_) * kGoldenStep);
}

SelfPlay::Step SelfPlay::step_worth(const Position& position, float estimate, int column,
                                    double points) {
  const float surprise = static_cast<float>(points / kPointsPerUnit) - estimate;
  ++totals_.moves;
  totals_.error += std::abs(surprise) * kRisesPerUnit;
  return {{position, estimate}, surprise, static_cast<std::uint8_t>(column)};
}

SelfPlay::Step SelfPlay::one_ply_step(const ValueNetwork& network, OnePly& one_ply,
                                      const Position& position) {
  const float estimate = estimate_of(network, position);
  Choice choice;
  one_ply.race(position, kEveryColumn, random_bits(), kRace, {&choice, 1});
  const int column = best_column(choice);
  // The samples that won the comparison are biased upward, so the target takes new ones.
  const double points = choice[column].is_exact()
                            ? choice[column].value()
                            : one_ply.sampled_value(position, column, random_bits(), kDiscs);
  return step_worth(position, estimate, column, points);
}

void SelfPlay::play_move(const ValueNetwork& network, OnePly& one_ply) {
  take(one_ply_step(network, one_ply, game_.position()));
}

void SelfPlay::play_move(const ValueNetwork& network, OnePly& one_ply, const SearchPlayer& player) {
  if (settings_.learns_expanded()) return play_expanding(one_ply.leaf(), player.tree_settings());
  const Position position = game_.position();
  // Nothing changes before the search returns, since it can be interrupted.
  const SearchedMove move =
      player.play(slice_, one_ply.leaf(), position, mix(mix(seed()) + draws_));
  // No game goes on from these, so their targets look one move ahead.
  for (const Position& visited : move.visited) {
    const Step step = one_ply_step(network, one_ply, visited);
    shuffle_buffer_.push_back({visited, step.sample.target + step.surprise});
  }
  const double points = settings_.search->targets == Targets::kSearch
                            ? move.value
                            : one_ply.sampled_value(position, move.column, random_bits(), kDiscs);
  take(step_worth(position, estimate_of(network, position), move.column, points));
}

// The game's own boards are expanded too, or those that follow a clear choice would not be learned.
void SelfPlay::play_expanding(const Leaf& leaf, const TreeSettings& settings) {
  Tree tree(leaf, settings);
  const int column = tree.decide(game_.position(), kEveryColumn).column;
  take({{game_.position(), 0}, 0, static_cast<std::uint8_t>(column)});
  tree.expand_also(game_.position());
  for (const ExpandedBoard& board : tree.expanded_boards()) {
    const double mean = std::accumulate(board.values.begin(), board.values.end(), 0.0) / kDiscs;
    ValueSample& sample = shuffle_buffer_.emplace_back(
        ValueSample{board.position, static_cast<float>(mean / kPointsPerUnit)});
    std::ranges::transform(board.values, sample.luck.emplace().begin(), [&](double value) {
      return static_cast<float>((value - mean) / kPointsPerUnit);
    });
    ++totals_.moves;
    totals_.error += std::abs(mean - board.leaf_value) / kRisePoints;
  }
}

void SelfPlay::go_on_with(const SearchTraining& search) {
  buffer_game_so_far();
  settings_.search = search;
}

void SelfPlay::take(const Step& step) {
  steps_.push_back(step);
  const MoveResult move = game_.play(step.column);
  score_ += move.points;
  if (move.over || game_.moves() >= settings_.move_cap) finish_game();
}

// The λ-return, as a sum of later surprises. Those leave out the luck of the discs and reveals that
// the game happened to get.
void SelfPlay::buffer_game_so_far() {
  if (settings_.learns_expanded()) return;
  float later = 0;
  for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
    later = step->surprise + static_cast<float>(settings_.lambda) * later;
    shuffle_buffer_.push_back({step->sample.position, step->sample.target + later});
  }
}

void SelfPlay::finish_game() {
  buffer_game_so_far();
  steps_.clear();
  ++totals_.games;
  totals_.points += std::exchange(score_, 0);
  game_ = SeededGame(seed());
}

bool SelfPlay::can_draw(int count) const {
  return std::ssize(shuffle_buffer_) >= settings_.pool / kBatchSlices + count;
}

ValueSample SelfPlay::draw() {
  std::swap(
      shuffle_buffer_[below(static_cast<std::uint32_t>(shuffle_buffer_.size()), random_bits())],
      shuffle_buffer_.back());
  const ValueSample sample = shuffle_buffer_.back();
  shuffle_buffer_.pop_back();
  return sample;
}

void SelfPlay::write_state(ByteSink& out) const {
  out.write(totals_.moves);
  out.write(totals_.games);
  out.write(totals_.points);
  out.write(totals_.error);
  out.write(draws_);
  out.write(static_cast<std::uint32_t>(steps_.size()));
  for (const Step& step : steps_) {
    out.write(step.sample.target);
    out.write(step.surprise);
    out.write(step.column);
  }
  out.write(static_cast<std::uint32_t>(shuffle_buffer_.size()));
  for (const ValueSample& sample : shuffle_buffer_) write_sample(out, sample);
}

// The game in hand is played again from its seed and its columns.
void SelfPlay::read_state(ByteSource& in) {
  totals_ = {in.read<std::uint64_t>(), in.read<std::uint64_t>(), in.read<std::uint64_t>(),
             in.read<double>()};
  draws_ = in.read<std::uint32_t>();
  score_ = 0;
  steps_.clear();
  shuffle_buffer_.clear();
  SavedGame moves{{seed()}};
  for (auto left = in.read<std::uint32_t>(); left > 0; --left) {
    steps_.push_back({{{}, in.read<float>()}, in.read<float>(), in.read<std::uint8_t>()});
    moves.add(steps_.back().column);
  }
  const auto retrace = [&](std::size_t index, const Position& before, const MoveResult& move,
                           const Position& /*after*/) {
    steps_[index].sample.position = before;
    score_ += move.points;
  };
  game_ = reading(in.name(), [&] { return play_again(moves, retrace); });
  if (game_.position().is_finished()) throw UserError(in.name() + " holds a finished game");
  for (auto left = in.read<std::uint32_t>(); left > 0; --left)
    shuffle_buffer_.push_back(read_sample(in));
}

}  // namespace drop7
