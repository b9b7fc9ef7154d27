#pragma once

// An experiment's policies and judge, loaded.

#include <memory>
#include <vector>

#include "play/conduct.h"
#include "play/game.h"
#include "play/runner.h"
#include "screen/experiment.h"
#include "screen/records/plan.h"

namespace drop7 {

class Players {
 public:
  // Throws UserError, naming the arm's line, if a policy cannot be made.
  Players(const Experiment& experiment, bool allow_protected_seeds);

  Plan plan(const SeedRange& seeds) const;

  // The plan of a run that is under way, on these seeds. It keeps what the run recorded of the same
  // players: their names, their usual betas and their models' seeds.
  Plan plan_as_in(const Plan& stored, const SeedRange& seeds) const;

  Conduct conduct(int threads) const;
  // Throws UserError, naming the arm, if one is shown to be another player than was recorded.
  void require_conduct(const Conduct& recorded, int threads) const;
  // What any of the models was trained, tuned or selected on.
  std::vector<SeedRange> seeds_read() const;

  std::vector<const Policy*> policies() const;
  const LoadedLeaf& judge() const { return judge_; }  // its leaf is null without one
  const GameSettings& settings() const { return settings_; }

  GamePlayer player() const { return player_of(policies(), settings_); }

 private:
  Plan plan_;
  std::vector<std::shared_ptr<const Policy>> policies_;
  LoadedLeaf judge_;
  GameSettings settings_;
};

}  // namespace drop7
