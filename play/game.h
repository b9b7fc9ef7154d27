// One game of a policy, and its record.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "drop7/error.h"
#include "drop7/strata.h"
#include "play/moves.h"
#include "search/leaf.h"

namespace drop7 {

// A game that goes on from a public position, with every hidden number drawn afresh. A trial gets
// the same random numbers whatever is played. In each block of seven trials, every disc and reveal
// of the first few moves takes each number once.
class TrialGame {
 public:
  static constexpr std::uint32_t kBlock = kDiscs;

  TrialGame(const Position& start, std::uint32_t rollout_seed, std::uint32_t number)
      : position_(start), base_(mix(rollout_seed ^ 0x524f4c4c)), number_(number) {}

  const Position& position() const { return position_; }
  std::uint32_t number() const { return number_; }
  // Of this trial alone.
  std::uint32_t stream() const { return mix(base_ + number_ * kGoldenStep); }

  MoveResult play(int column) {
    constexpr std::uint32_t kStratifiedMoves = 3;
    const bool stratified = ++moves_ <= kStratifiedMoves;
    const std::uint32_t source =
        stratified ? mix(~base_ + number_ / kBlock * kGoldenStep) : stream();
    ChanceSample sample(mix(source + moves_ * kEventStep), number_ % kBlock, kBlock);
    const MoveResult result = play_move(position_, column, sample);
    position_.next_disc = static_cast<std::uint8_t>(sample.next_disc());
    return result;
  }

 private:
  Position position_;
  std::uint32_t base_;
  std::uint32_t number_;
  std::uint32_t moves_ = 0;
};

constexpr int kMaxMoveCap = 1'000'000;
constexpr int kMaxJudgeDepth = 2;

// The functions may be empty. They are called on the thread that plays the game.
struct GameSettings {
  int move_cap = kDefaultMoveCap;
  const Leaf* judge = nullptr;  // of luck
  bool allow_protected_seeds = false;
  std::function<bool()> should_stop{};  // asked between moves
  std::function<void(const PlayedMove&)> on_move{};
  // May give a column for the move with this number. The policy is then not asked.
  std::function<std::optional<int>(int number, const Position&)> impose{};
  bool keep_moves = false;
  int judge_depth = 1;
  bool keep_values = false;  // which asks the policy about imposed moves too
};

// Both return nothing if they are stopped. Throws UserError for a protected seed.
std::optional<GameRecord> play_game(const Policy& policy, std::uint32_t seed,
                                    const GameSettings& settings = {});
// Ends where the origin's chance does, if that is before the move cap.
std::optional<GameRecord> play_from(const Policy& policy, const Origin& origin,
                                    const GameSettings& settings = {});

// One trial of a rollout. Its first move is `column`, and the disc of that move is no part of its
// luck. The record's seed is the trial's number.
std::optional<GameRecord> play_trial(const Policy& policy, const TrialGame& trial, int column,
                                     GameSettings settings);

// The one rule for a policy that fails to move.

enum class Forfeit { kNone, kIllegal, kIncomplete };
Forfeit forfeit_of(const Decision& decision, const Position& position);

// Only a screen can count forfeits and go on. Other work ends here, naming `player`.
void require_no_forfeit(std::string_view player, const Decision& decision,
                        const Position& position);
void require_no_forfeits(std::string_view player, std::span<const GameRecord> games);

class Forfeited : public UserError {
 public:
  using UserError::UserError;
};

}  // namespace drop7
