#pragma once

// An experiment's policies and judge, loaded, and the playing of their games.

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "play/game.h"
#include "play/runner.h"
#include "records/plan.h"
#include "screen/experiment.h"

namespace drop7 {

class Players {
 public:
  // Throws UserError, naming the arm's line, if a policy cannot be made.
  Players(const Experiment& experiment, bool allow_protected_seeds);

  Plan plan(const SeedRange& seeds) const;
  // What any of the models was trained, tuned or selected on.
  std::vector<SeedRange> seeds_read() const;

  const Policy& policy(std::size_t arm) const { return *policies_.at(arm); }
  const LoadedLeaf& judge() const { return judge_; }  // its leaf is null without one
  const GameSettings& settings() const { return settings_; }

  // Returns when the queue is empty or abandoned, or on an interrupt.
  void play(GameQueue& queue, int threads) const;

 private:
  Plan plan_;
  std::vector<std::shared_ptr<const Policy>> policies_;
  LoadedLeaf judge_;
  GameSettings settings_;
};

}  // namespace drop7
