#pragma once

// The register of finished screens, kept in the ledger's file. It holds each run's games, so a
// verdict can be recomputed after the run's folder is gone.

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "ledger/ledger.h"
#include "records/run_files.h"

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
  explicit Register(const std::filesystem::path& ledger);

  // Closes the run's lease. Entering a run again changes nothing.
  void enter(const RunFiles& files, const Opening& opening, const std::filesystem::path& folder);

  std::vector<RegisterEntry> entries();
  RunFiles files(std::int64_t number);
  // Screens that opened their block and have not finished.
  std::vector<Lease> unfinished();

 private:
  Ledger ledger_;
};

// `run` is a folder, or else a number in the register.
RunFiles find_run(const std::string& run, const std::filesystem::path& ledger);

// A line for each contrast.
std::string register_text(const std::vector<RegisterEntry>& entries,
                          const std::vector<Lease>& unfinished);

}  // namespace drop7
