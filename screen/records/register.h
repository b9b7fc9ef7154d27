// The register of finished screens, kept in the ledger's file. It holds each run's games, so a
// verdict can be recomputed after the run's folder is gone.
#pragma once

#include "play/ledger/claims.h"
#include "screen/records/run_files.h"

namespace drop7 {

struct RegisterEntry {
  std::int64_t number = 0;
  std::string time;
  std::string folder;
  Node result;
};
void describe(Keys& keys, RegisterEntry& entry);

// Every member throws UserError if the file cannot be used.
class Register {
 public:
  explicit Register(const fs::path& ledger);

  Ledger& ledger() { return ledger_; }
  Claims& claims() { return claims_; }

  // A line for the reason, if this ledger keeps nothing and so can call no block fresh.
  std::vector<std::string> doubts();

  // Gives a lease to any run that has none.
  void restore_leases();

  // The stored opening of the run with this very plan and these very games.
  std::optional<Opening> find(const std::string& plan, const std::string& games);

  // A line for each fresh run that shares a seed with the block.
  std::vector<std::string> rivals(const SeedRange& seeds);

  // For each of the run's contrasts, the screens that had its arms, but for one under way on its
  // seeds.
  std::vector<Attempt> attempts_like(const Run& run);

  void enter(const RunFiles& files, const Opening& opening, const fs::path& folder);

  std::vector<RegisterEntry> entries();
  RunFiles files(std::int64_t number);
  // Screens that opened their block and have not finished.
  std::vector<Lease> unfinished();

 private:
  Ledger ledger_;
  Database& database_ = ledger_.database();
  Claims claims_{ledger_};
};

// `run` is a folder, or else a number in the register.
RunFiles find_run(const std::string& run, const fs::path& ledger);

}  // namespace drop7
