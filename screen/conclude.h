// A screen's end: the last word on its freshness, its files, and the register.
#pragma once

#include "screen/screen.h"

namespace drop7 {

// Enters the run in the register and writes its files. `shard_leases` are the owners of its shards'
// leases, if it is merged. Of two runs that share a seed under one ledger, only the first to get
// here is fresh.
ScreenResult conclude(Run run, const std::vector<std::string>& shard_leases, const fs::path& folder,
                      const fs::path& ledger, int threads);

// For a run that is finished: changes none of its files, and sees that the ledger knows of it.
ScreenResult recall(const fs::path& folder, const fs::path& ledger, int threads);

}  // namespace drop7
