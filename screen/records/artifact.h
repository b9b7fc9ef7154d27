// games.json: every game of a screen, in the published artifact's shape.
#pragma once

#include "base/text/keys.h"
#include "play/game.h"
#include "stats/beta.h"

namespace drop7 {

struct ArmGames {
  std::string name;
  std::optional<double> beta{};     // if the games' luck was judged; their mean, if they are fitted
  std::vector<GameRecord> games{};  // in seed order
  std::uint64_t unplaced_forfeits = 0;  // in a file's totals, but in none of its games
  BetaRule beta_rule = BetaRule::kFixed;
  bool stopped_early = false;  // by a sequential test; known only from a file
};

// The illegal and incomplete decisions of all the arms.
std::uint64_t forfeits_of(const std::vector<ArmGames>& arms);

// `config` says how the games were played. The file's version is added to it.
std::string artifact_json(Node config, std::uint32_t first_seed, const std::vector<ArmGames>& arms);

// Both throw UserError. A game needs only its seed and score, and other programs' keys are passed
// over. The file may be compressed with zstd.
std::vector<ArmGames> parse_artifact(std::string_view json);
std::vector<ArmGames> read_artifact(const fs::path& file);
// The arms of all. One whose name another has is called FILE:NAME, or FILE if it is alone there.
std::vector<ArmGames> read_artifacts(const std::vector<fs::path>& files);

// The index of `typed` among `names`: spelled exactly, or else in another letter case. Throws
// UserError.
std::size_t find_arm(const std::vector<std::string>& names, std::string_view typed);

// The same among arms of any kind.
template <class Arm>
std::size_t find_arm(const std::vector<Arm>& arms, std::string_view typed) {
  std::vector<std::string> names(arms.size());
  std::ranges::transform(arms, names.begin(), &Arm::name);
  return find_arm(names, typed);
}
template <class Arm>
const Arm& arm_named(const std::vector<Arm>& arms, std::string_view typed) {
  return arms[find_arm(arms, typed)];
}

}  // namespace drop7
