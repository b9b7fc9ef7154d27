#pragma once

// How a screen is played and read. An experiment file and a preregistration spell it alike.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/text/document.h"
#include "screen/records/comparison.h"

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
};

// The keys that read_design takes from `root`.
std::vector<std::string> design_keys();
// Throws UserError, naming the line.
Design read_design(const Node& root, const std::vector<std::string>& arm_names);
void add_design(Node& root, const Design& design);

// The names of the tables in `arms`: distinct, and fit to print on one line.
std::vector<std::string> read_arm_names(const Node& arms);
// An arm's `games`, if that is less than the block. Throws UserError, naming the line.
std::optional<std::uint64_t> read_arm_games(const Node& arm, const Design& design,
                                            std::uint64_t block);

// Throws UserError, naming the line of `source`, if so many games are past the limit.
void require_screen_size(const Node& source, std::uint64_t seeds, std::size_t arms);

}  // namespace drop7
