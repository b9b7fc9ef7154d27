#pragma once

#include <cstdint>
#include <optional>

#include "play/game.h"

namespace drop7 {

// One game of a screen.
struct Job {
  std::size_t arm = 0;
  std::uint32_t seed = 0;
};

// Hands out games and takes their records. Thread-safe.
class GameQueue {
 public:
  virtual ~GameQueue() = default;

  virtual std::optional<Job> take() = 0;
  virtual void finish(std::size_t arm, const GameRecord& game) = 0;
  // No more games are wanted, so those in play may be dropped.
  virtual void abandon() = 0;
  virtual bool abandoned() const = 0;
};

}  // namespace drop7
