// How a screen is played and read. An experiment file and a preregistration spell it alike.
#pragma once

#include "screen/records/comparison.h"
#include "stats/sequential.h"

namespace drop7 {

constexpr std::size_t kMaxArms = 64;
constexpr std::size_t kMaxContrasts = 256;
constexpr std::uint64_t kMaxScreenGames = 500'000;  // of all arms together

// What one arm's own raw scores must exceed, with no game forfeited.
struct Target {
  std::string arm;
  std::optional<double> mean{};
  std::optional<double> bootstrap_lower{};
  std::optional<double> t_lower{};
};

struct Design {
  std::string name;
  std::string question;
  int move_cap = kDefaultMoveCap;
  Scores decide_by = Scores::kRaw;
  int judge_depth = 1;
  BootstrapSettings bootstrap;
  std::optional<double> sequential_effect;  // if the screen is sequential
  std::vector<ContrastPlan> contrasts;      // with the arms' names spelled exactly
  std::vector<Target> targets;

  // How many contrasts the bounds of this one are corrected for.
  std::size_t family_of(const ContrastPlan& contrast) const;
  // Only a score has luck to take off.
  Scores deciding(const ContrastPlan& contrast) const {
    return contrast.metric == Metric::kScore ? decide_by : Scores::kRaw;
  }
};
// Reading by these alone checks no name: see read_design.
void describe(Keys& keys, ContrastPlan& contrast);
void describe(Keys& keys, Target& target);
void describe(Keys& keys, Design& design);

// All of these throw UserError, naming the line.

// The tables of a list like [[arm]], which may be missing.
std::span<const Node> read_tables(const Node* list, std::size_t most);
// One line of text, trimmed.
std::string read_name(const Node& node);
Design read_design(const Node& root, const std::vector<std::string>& arm_names);
// The names of the tables in `arms`: distinct, and fit to print on one line.
std::vector<std::string> read_arm_names(const Node& arms);
// An arm's `games`, if that is less than the block.
std::optional<std::uint64_t> read_arm_games(const Node& arm, const Design& design,
                                            std::uint64_t block);
// Refuses, by the line of `source`, so many games as are past the limit.
void require_screen_size(const Node& source, std::uint64_t seeds, std::size_t arms);

// As text where it is too large for a document's whole numbers.
std::uint64_t read_bootstrap_seed(const Node& node);

}  // namespace drop7
