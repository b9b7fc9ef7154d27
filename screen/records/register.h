#pragma once

// The register of finished screens, kept in the ledger's file. It holds each run's games, so a
// verdict can be recomputed after the run's folder is gone.

#include <cstdint>
#include <string>
#include <vector>

#include "base/files/path.h"
#include "play/ledger/claims.h"
#include "screen/records/run_files.h"

namespace drop7 {

struct RegisterEntry {
  std::int64_t number = 0;
  std::string time;
  std::string folder;
  Node result;
};

// Every member throws UserError if the file cannot be used.
class Register {
 public:
  explicit Register(const fs::path& ledger);

  Ledger& ledger() { return ledger_; }
  Claims& claims() { return claims_; }

  // Gives a lease to any run without one, as version 1.0.0 left it in a restored or another ledger.
  void restore_leases();

  // The stored opening and result of the run with this very plan and these very games.
  std::optional<RunFiles> find(const std::string& plan, const std::string& games);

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
  Claims claims_{ledger_};
};

// Nothing, after a note, if the default ledger cannot be opened. A chosen one that cannot is a
// UserError.
std::unique_ptr<Register> open_register(const fs::path& ledger);

// `run` is a folder, or else a number in the register.
RunFiles find_run(const std::string& run, const fs::path& ledger);

// A line for each contrast.
std::string register_text(const std::vector<RegisterEntry>& entries,
                          const std::vector<Lease>& unfinished);

}  // namespace drop7
