#pragma once

// Options that several commands spell alike.

#include <optional>
#include <string>
#include <vector>

#include "base/files/lock.h"
#include "base/files/path.h"
#include "play/ledger/ledger.h"
#include "screen/records/comparison.h"
#include "search/named/judge.h"
#include "search/policies.h"
#include "tools/cli/command.h"

namespace drop7 {

// --threads, which defaults to the cores available.
Option add_threads_option(Command& command, int& threads);

// --format, which defaults to the first of `formats`.
Option add_format_option(Command& command, std::string& format,
                         const std::vector<std::string>& formats);

// --allow-protected-seeds.
Option add_protected_seeds_option(Command& command, bool& allowed);

// --overwrite, or --force.
Option add_overwrite_option(Command& command, bool& overwrite);

// --ledger. The path stays empty for the default one.
Option add_ledger_option(Command& command, fs::path& ledger);

Option add_seed_option(Command& command, const std::string& name, const std::string& help,
                       std::optional<std::uint32_t>& seed);
Option add_seeds_option(Command& command, std::optional<SeedRange>& seeds,
                        const std::string& help = "The seeds to play, like 0xa52f2580:64");
Option add_move_cap_option(Command& command, int& move_cap);

// --suite. The path stays empty for the built-in one.
Option add_suite_option(Command& command, fs::path& suite);

Option add_judge_depth_option(Command& command, int& depth);
Option add_horizon_option(Command& command, std::optional<int>& horizon);

// --seeds, or --games for a fresh block.
struct BlockOptions {
  std::optional<SeedRange> seeds;
  std::optional<std::uint64_t> games;

  // Returns both options.
  std::vector<Option> add_to(Command& command);
  bool given() const { return seeds || games; }
  std::uint64_t count() const { return seeds ? seeds->count : games.value_or(0); }
  // See take_seeds.
  SeedRange take(const fs::path& ledger, const std::string& role,
                 const std::string& purpose) const {
    return take_seeds(ledger, {role, purpose, seeds, count()});
  }
  // With --games, reserves it for that role, and says which it is. Throws UserError without either.
  SeedRange choose(const fs::path& ledger, const std::string& role) const;
};

// --judge and --judge-weights, which default to the built-in value network.
struct JudgeOptions {
  PolicySpec spec{"value"};

  // Returns both options.
  std::vector<Option> add_to(Command& command);
  LoadedLeaf load(int depth = 1) const { return load_judge(spec, depth); }
};

// GAMES.json, --candidate, --reference and --adjusted.
struct ComparisonOptions {
  std::vector<fs::path> files;
  ContrastPlan sides;
  bool adjusted = false;

  void add_to(Command& command);
  ContrastPlan plan() const;
  Scores scores() const { return adjusted ? Scores::kAdjusted : Scores::kRaw; }
};

// For a command that shows how a policy plays: a forfeit is a failed check, and not bad input.
void check_no_forfeits(std::string_view player, std::span<const GameRecord> games);

}  // namespace drop7
