// Packing a run's folder for others, and checking such a copy offline.
#pragma once

#include <map>

#include "base/text/keys.h"

namespace drop7 {

constexpr const char* kManifestFile = "manifest.json";
constexpr const char* kSumsFile = "SHA256SUMS";

struct ArchivedFile {
  std::string path;         // within the run's folder
  std::uint64_t bytes = 0;  // of the contents
  bool compressed = false;
  std::string sha256{};         // of the contents
  std::string stored_sha256{};  // of the file as it lies in the archive

  std::string stored_path() const { return compressed ? path + ".zst" : path; }
};

// What an archive says of its own files.
struct Manifest {
  std::vector<ArchivedFile> files;
};
// Reading refuses a path that is not publishable.
void describe(Keys& keys, Manifest& manifest);

// Whether a path stays inside its folder, and can stand on a line of SHA256SUMS.
bool is_publishable_path(const std::string& path);
// For `sha256sum --check`. The digests of decompressed files are comments, which it passes over.
std::string sums_text(const Manifest& manifest, std::string_view manifest_json);

// With each absolute path cut down to its last part, so "--labels /home/ada/a.d7l" ends in a.d7l.
std::string without_absolute_paths(std::string_view text);

struct Publication {
  std::map<std::string, std::uint64_t> sizes;  // of every file in the archive, by its path
  std::vector<std::string> notes;              // a line for each file that is changed or left out
};

// Files from elsewhere to pack with a run, by the paths that they get.
using OtherFiles = std::map<std::string, fs::path>;

// `out` must be new or empty, and appears whole or not at all. With an empty `out` nothing is
// written, and the answer is the same. A glob leaves out a file whose path, name or folder it
// matches. Throws UserError if a screen's verdicts could not be recomputed from the copy, or if a
// file that cannot be rewritten holds a private path.
Publication publish(const fs::path& run, const std::vector<std::string>& exclude,
                    const fs::path& out, const OtherFiles& others = {});

struct Verification {
  std::vector<std::string> faults;    // each names a file
  std::vector<std::string> verdicts;  // a line for each one recomputed
  std::size_t files = 0;              // whose digests were checked
};

// Takes an archive, or a screen's own, which has only verdicts to check. Throws UserError
// if it is neither.
Verification verify(const fs::path& folder, int threads = 1);

// The finished screens at or below `folder`, relative to it. Its own path is empty.
std::vector<fs::path> screens_below(const fs::path& folder);
// The paths of all the files and links below `folder`, relative to it and sorted.
std::vector<std::string> files_below(const fs::path& folder);

}  // namespace drop7
