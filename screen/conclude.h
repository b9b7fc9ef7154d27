// A screen's end: the last word on its freshness, its files, and the register.
#pragma once

#include <string>
#include <vector>

#include "base/files/path.h"
#include "screen/records/run_files.h"

namespace drop7 {

// Enters the run in the register, writes its files and returns the result as text. `owners` are
// those of its leases. Of two runs that share a seed under one ledger, only the first to get here
// is fresh.
std::string conclude(Run run, const std::vector<std::string>& owners, const fs::path& folder,
                     const fs::path& ledger, int threads);

// For a run that is finished: changes none of its files, and sees that the ledger knows of it.
std::string recall(Run run, const RunFiles& files, const fs::path& folder, const fs::path& ledger,
                   int threads);

}  // namespace drop7
