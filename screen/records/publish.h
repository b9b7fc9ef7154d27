#pragma once

// Packing a run's folder for others, and checking such a copy offline.

#include <string>
#include <vector>

#include "base/files/path.h"
#include "screen/records/manifest.h"

namespace drop7 {

// What would be packed, with no digests yet. A glob leaves out a file whose path, name or folder it
// matches. Throws UserError if that would leave a screen's verdicts unable to be recomputed.
std::vector<PublishedFile> files_to_publish(const fs::path& run,
                                            const std::vector<std::string>& exclude);

// `out` must be new or empty, and appears whole or not at all. Throws UserError.
std::vector<PublishedFile> publish(const fs::path& run, std::vector<PublishedFile> files,
                                   const fs::path& out);

struct Verification {
  std::vector<std::string> faults;    // each names a file
  std::vector<std::string> verdicts;  // a line for each one recomputed
  std::size_t files = 0;              // whose digests were checked
};

// Takes a published folder, or a screen's own, which has only verdicts to check. Throws UserError
// if it is neither.
Verification verify(const fs::path& folder, int threads = 1);

// The paths of all the files below `folder`, relative to it and sorted.
std::vector<std::string> files_below(const fs::path& folder);

}  // namespace drop7
