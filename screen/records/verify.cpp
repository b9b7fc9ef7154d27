#include <fmt/format.h>

#include <set>

#include "base/files/compression.h"
#include "base/files/file.h"
#include "base/files/sha256.h"
#include "screen/records/publish.h"
#include "screen/records/run_files.h"

namespace drop7 {
namespace {

constexpr std::size_t kLargestManifest = 64 << 20;

// The manifest and SHA256SUMS vouch for each other.
Manifest vouched_manifest(const fs::path& folder) {
  const std::string json = read_file(folder / kManifestFile, kLargestManifest);
  const std::string sums = read_file(folder / kSumsFile, kLargestManifest);
  if (!sums.starts_with(sums_text({}, json)))
    throw UserError(fmt::format("{} or {} has changed: they disagree", kManifestFile, kSumsFile));
  auto manifest = from_json<Manifest>(json, kManifestFile);
  if (sums != sums_text(manifest, json)) throw UserError(fmt::format("{} has changed", kSumsFile));
  return manifest;
}

void check_file(const fs::path& folder, const ArchivedFile& file) {
  const fs::path stored = folder / file.stored_path();
  if (!fs::is_regular_file(stored)) throw UserError(file.stored_path() + " is missing");
  const bool intact =
      sha256_of_file(stored) == file.stored_sha256 &&
      (file.compressed ? sha256_of(*open_decompressed(stored)) : file.stored_sha256) == file.sha256;
  if (!intact) throw UserError(file.stored_path() + " has changed");
}

void note_fault(Verification& verification, const std::function<void()>& check) {
  try {
    check();
  } catch (const UserError& fault) {
    verification.faults.emplace_back(fault.what());
  }
}

void check_digests(const fs::path& folder, Verification& verification) {
  std::set<std::string> listed = {kManifestFile, kSumsFile};
  for (const ArchivedFile& file : vouched_manifest(folder).files) {
    note_fault(verification, [&] { check_file(folder, file); });
    listed.insert(file.stored_path());
    ++verification.files;
  }
  for (const std::string& path : files_below(folder)) {
    if (!listed.contains(path)) verification.faults.push_back(path + " is not in the manifest");
  }
}

// `place` is the screen's folder within the published one, and may be empty.
void check_verdicts(const fs::path& folder, const fs::path& place, int threads,
                    Verification& verification) {
  const RunFiles files = read_run_files(folder / place);
  const Run run = parse_run(files);
  for (const ContrastResult& contrast : recompute(run, files, threads).contrasts) {
    const NamedContrast& named = contrast.of(run.plan.design.decide_by);
    verification.verdicts.push_back(
        fmt::format("{}{}: {}, gate {} ({}, {} scores)", (place / "").string(), named.name,
                    to_text(named.contrast.verdict()), to_text(named.gate),
                    counted(named.contrast.games, "game"), to_text(named.scores)));
  }
}

}  // namespace

void describe(Keys& keys, ArchivedFile& file) {
  keys("path", file.path);
  keys("bytes", file.bytes);
  keys("sha256", file.sha256);
  keys("compressed", file.compressed);
  keys("stored_sha256", file.stored_sha256);
  if (keys.is_reading() && !is_publishable_path(file.path))
    throw UserError(in_quotes(file.path) + " is not a path within the folder");
}

void describe(Keys& keys, Manifest& manifest) {
  keys.format("drop7-manifest", 1);
  keys("files", manifest.files);
}

bool is_publishable_path(const std::string& path) {
  const std::vector<std::string> parts = split(path, "/");
  const auto is_odd = [](unsigned char letter) { return letter < ' ' || letter == '\\'; };
  return !parts.empty() && !path.starts_with('/') && std::ranges::none_of(path, is_odd) &&
         std::ranges::count(parts, "..") == 0 &&
         parse_json(to_json(path)).text() == path;  // which is so only for UTF-8
}

std::string sums_text(const Manifest& manifest, std::string_view manifest_json) {
  std::string text = fmt::format("{}  {}\n", sha256_of(bytes_of(manifest_json)), kManifestFile);
  for (const ArchivedFile& file : manifest.files) {
    text += fmt::format("{}  {}\n", file.stored_sha256, file.stored_path());
    if (file.compressed) text += fmt::format("# decompressed: {}  {}\n", file.sha256, file.path);
  }
  return text;
}

std::vector<std::string> files_below(const fs::path& folder) {
  if (!fs::is_directory(folder)) throw UserError(folder.string() + " is not a folder");
  std::vector<std::string> paths;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_symlink() || entry.is_regular_file())
      paths.push_back(entry.path().lexically_relative(folder).string());
  }
  std::ranges::sort(paths);
  return paths;
}

std::vector<fs::path> screens_below(const fs::path& folder) {
  std::vector<fs::path> places;
  for (const fs::path path : files_below(folder)) {
    if (path.filename() == kResultFile && holds_finished_screen(folder / path.parent_path()))
      places.push_back(path.parent_path());
  }
  return places;
}

Verification verify(const fs::path& folder, int threads) {
  const std::vector<fs::path> screens = screens_below(folder);
  Verification verification;
  if (fs::exists(folder / kManifestFile) || fs::exists(folder / kSumsFile)) {
    note_fault(verification, [&] { check_digests(folder, verification); });
    if (!verification.faults.empty()) return verification;
  } else if (!holds_finished_screen(folder)) {
    throw UserError(folder.string() + " is neither an archive nor a finished screen");
  }
  for (const fs::path& place : screens) {
    note_fault(verification, [&] {
      reading(place.empty() ? "the screen" : place.string(),
              [&] { check_verdicts(folder, place, threads, verification); });
    });
  }
  return verification;
}

}  // namespace drop7
