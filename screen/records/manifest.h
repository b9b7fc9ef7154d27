#pragma once

// What a published folder says of its own files.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace drop7 {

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
