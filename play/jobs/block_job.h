// Jobs that play a block of seeds and end in one file: labels, a corpus, an export, a suite or a
// review. Every member throws UserError.
#pragma once

#include "play/job.h"
#include "play/jobs/kept_run.h"

namespace drop7 {

// --seeds, or --games for a fresh block.
struct BlockOptions {
  std::optional<SeedRange> seeds{};
  std::optional<std::uint64_t> games{};

  // Returns both options.
  std::vector<Option> add_to(Fields& fields);
  bool given() const { return seeds || games; }
  std::uint64_t count() const { return seeds ? seeds->count : games.value_or(0); }
};

struct BlockJob : JobBase {
  BlockOptions block{};
  int move_cap = kDefaultMoveCap;
  bool allow_protected_seeds = false;
  fs::path out{};
  bool overwrite = false;
  fs::path ledger{};

  struct Added {
    std::vector<Option> block;
    Option move_cap;
    Option out;
    std::vector<Option> seed_rules;  // the ledger, and the protected seeds
  };
  Added add_to(Fields& fields, const std::string& out_help);

  Keeping keeping(const std::string& kind) const {
    return {kind, out, {"games", "figures"}, {}, true, overwrite};
  }
  GameSettings game_settings() const {
    return {.move_cap = move_cap, .allow_protected_seeds = allow_protected_seeds};
  }
  // Begins the run, and returns its seeds, which the ledger then has as read. A fresh block is the
  // same one at each start.
  SeedRange begin(KeptRun& run, const std::string& role, const std::string& purpose) const;
};

}  // namespace drop7
