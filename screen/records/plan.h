// preregistration.json: all that decides a screen's games and verdicts. It holds no path and no
// time, so the same experiment has the same hash on every machine.
#pragma once

#include "play/fingerprint.h"
#include "screen/records/design.h"
#include "screen/records/study_record.h"
#include "search/record.h"

namespace drop7 {

struct ArmPlan {
  std::string name;
  PolicyInfo policy{};
  std::string effort{};
  std::optional<double> beta{};           // if and only if the plan has a judge
  BetaRule beta_rule = BetaRule::kFixed;  // a fit uses `beta` where it has too few games
  std::optional<std::uint64_t> games{};   // if it plays only so many of the block's first seeds
  std::string policy_name = policy.name;  // which sets its policy apart from the others

  // Gives the games of one stage their betas, and adds them to `arm`.
  void add_stage(std::vector<GameRecord> stage, ArmGames& arm) const;
};

struct Plan {
  Design design;
  SeedRange seeds;
  std::optional<PolicyInfo> judge;
  std::vector<ArmPlan> arms;
  std::optional<StudyRecord> study{};
  // Of a plan that has been stored: the file, and whether a release before 1.2 wrote it.
  std::string text{};
  bool is_early = false;

  // The whole block, or its two halves if the screen is sequential.
  std::vector<SeedRange> stages() const;
  std::uint64_t games_of(std::size_t arm) const { return arms.at(arm).games.value_or(seeds.count); }
  bool plays(std::size_t arm, std::uint32_t seed) const {
    return seed - seeds.start < games_of(arm);
  }
};

// In today's form, so two runs are one if these are the same (see base/text/identity.h).
Node plan_node(const Plan& plan);
// Throws UserError.
Plan parse_plan(const std::string& json);

// opening.json: the record that a screen's block was opened, after what checks and by which
// players, and whether it is fresh. A resume and the run's end may each add to the reasons that it
// is not.

// Another screen of a contrast's arms. A test that is tried often enough passes by chance, so a
// verdict is shown with them.
struct Attempt {
  std::string contrast;               // the name of ours that it bears on
  std::optional<std::int64_t> run{};  // in the register, if it finished
  SeedRange seeds{};
  std::string outcome{};  // a verdict, "adopted", "unfinished" or "in other contrasts"
};
void describe(Keys& keys, Attempt& attempt);

std::vector<Attempt> attempts_at(const std::string& contrast, std::vector<Attempt> all);
// Like "3 attempts at the same arms (2 inconclusive, 1 unfinished; in the register: 4, 7)".
std::string attempts_text(const std::vector<Attempt>& attempts);

// Begins a reason that is a gap in what is known, and not a known reader.
inline const std::string kNotShown = "not shown to be fresh: ";

struct Opening {
  std::string plan_sha256;
  std::string time;
  std::string lease;                     // its owner in the ledger
  std::vector<std::string> read_before;  // a line for each reason that the block is not fresh
  std::vector<std::string> checks;       // a line for each that passed
  Fingerprints fingerprints{};
  std::vector<Attempt> attempts{};  // as the register had them when the run finished

  bool fresh() const { return read_before.empty(); }
  // Passes over those that it has.
  void add_reasons(const std::vector<std::string>& reasons);
};
void describe(Keys& keys, Opening& opening);

}  // namespace drop7
