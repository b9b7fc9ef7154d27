// An experiment's policies and judge, loaded.
#pragma once

#include "play/fingerprint.h"
#include "play/runner.h"
#include "screen/experiment.h"
#include "screen/records/plan.h"

namespace drop7 {

// The experiment, with the players and the judge that its names stood for in `plan`.
Experiment as_planned(Experiment experiment, const Plan& plan);

class Players {
 public:
  // Throws UserError, naming the arm's line, if a policy cannot be made.
  Players(Experiment experiment, bool allow_protected_seeds);

  const Experiment& experiment() const { return experiment_; }
  Plan plan(const SeedRange& seeds) const;
  // To compare with the plan of a run that is under way. It keeps what the run recorded of the same
  // players: their names, their usual betas and their models' seeds.
  Plan plan_as_in(const Plan& stored) const;

  Fingerprints fingerprints(int threads) const;
  // Throws UserError, naming the arm, if one is shown to be another player than was recorded.
  void require_fingerprints(const Fingerprints& recorded, int threads) const;
  // What the experiment or any of its models was trained, tuned or selected on.
  std::vector<SeedRange> seeds_read() const;

  const std::vector<const Policy*>& policies() const { return policies_; }
  const LoadedLeaf& judge() const { return judge_; }  // its leaf is null without one
  const GameSettings& settings() const { return settings_; }
  GamePlayer player() const { return player_of(policies_, settings_); }

 private:
  Experiment experiment_;
  Plan plan_;
  std::vector<std::shared_ptr<const Policy>> owned_;
  std::vector<const Policy*> policies_;
  LoadedLeaf judge_;
  GameSettings settings_;
};

}  // namespace drop7
