#pragma once

// Packing a run's folder for others, and checking such a copy offline.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/files/path.h"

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

// What a published folder says of its own files.
constexpr const char* kManifestFile = "manifest.json";
constexpr const char* kSumsFile = "SHA256SUMS";

struct PublishedFile {
  std::string path;  // within the run's folder
  std::uint64_t bytes = 0;
  bool compressed = false;
  std::string sha256{};         // of the contents
  std::string stored_sha256{};  // of the file as it lies in the published folder

  std::string stored_path() const { return compressed ? path + ".zst" : path; }
};

// Whether a path stays inside its folder, and can stand on a line of SHA256SUMS.
bool is_publishable_path(const std::string& path);

std::string manifest_json(const std::vector<PublishedFile>& files);
// Throws UserError.
std::vector<PublishedFile> parse_manifest(std::string_view json);

// For `sha256sum --check`. The digests of decompressed files are comments, which it passes over.
std::string sums_text(const std::vector<PublishedFile>& files, std::string_view manifest);
// Its line for the manifest.
std::string manifest_sum_line(std::string_view manifest);

}  // namespace drop7
