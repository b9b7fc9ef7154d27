#pragma once

// One game of a policy, and its record.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "play/moves.h"
#include "play/trial.h"
#include "search/leaf.h"

namespace drop7 {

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

}  // namespace drop7
