#include <fmt/format.h>

#include <set>

#include "base/files/compression.h"
#include "base/files/file.h"
#include "base/files/sha256.h"
#include "screen/records/publish.h"
#include "screen/records/run_files.h"
#include "stats/summary.h"

namespace drop7 {
namespace {

constexpr std::size_t kLargestManifest = 64 << 20;

// The manifest and SHA256SUMS vouch for each other.
std::vector<PublishedFile> vouched_files(const fs::path& folder) {
  const std::string manifest = read_file(folder / kManifestFile, kLargestManifest);
  const std::string sums = read_file(folder / kSumsFile, kLargestManifest);
  if (!sums.starts_with(manifest_sum_line(manifest))) {
    throw UserError(fmt::format("{} or {} has changed: they disagree", kManifestFile, kSumsFile));
  }
  std::vector<PublishedFile> files =
      reading(kManifestFile, [&] { return parse_manifest(manifest); });
  if (sums != sums_text(files, manifest)) throw UserError(fmt::format("{} has changed", kSumsFile));
  return files;
}

void check_file(const fs::path& folder, const PublishedFile& file) {
  const fs::path stored = folder / file.stored_path();
  if (!fs::is_regular_file(stored)) throw UserError(file.stored_path() + " is missing");
  const bool intact =
      sha256_of_file(stored) == file.stored_sha256 &&
      (file.compressed ? sha256_of(*open_decompressed(stored)) : file.stored_sha256) == file.sha256;
  if (!intact) throw UserError(file.stored_path() + " has changed");
}

template <class Check>
void note_fault(Verification& verification, const Check& check) {
  try {
    check();
  } catch (const UserError& fault) {
    verification.faults.emplace_back(fault.what());
  }
}

void check_digests(const fs::path& folder, const std::vector<std::string>& present,
                   Verification& verification) {
  std::set<std::string> listed = {kManifestFile, kSumsFile};
  for (const PublishedFile& file : vouched_files(folder)) {
    note_fault(verification, [&] { check_file(folder, file); });
    listed.insert(file.stored_path());
    ++verification.files;
  }
  for (const std::string& path : present) {
    if (!listed.contains(path)) verification.faults.push_back(path + " is not in the manifest");
  }
}

// `place` is the screen's folder within the published one, and may be empty.
void check_verdicts(const fs::path& folder, const fs::path& place, int threads,
                    Verification& verification) {
  const RunFiles files = read_run_files(folder / place);
  const Run run = parse_run(files);
  for (const ContrastResult& contrast : recompute(run, files, threads).contrasts) {
    const NamedContrast& deciding = contrast.of(run.plan.design.decide_by);
    verification.verdicts.push_back(fmt::format("{}{}: {}, gate {}", (place / "").string(),
                                                deciding.name, to_text(deciding.contrast.verdict()),
                                                to_text(deciding.gate)));
  }
}

}  // namespace

Verification verify(const fs::path& folder, int threads) {
  const std::vector<std::string> present = files_below(folder);
  Verification verification;
  if (fs::exists(folder / kManifestFile) || fs::exists(folder / kSumsFile)) {
    note_fault(verification, [&] { check_digests(folder, present, verification); });
    if (!verification.faults.empty()) return verification;
  } else if (!holds_finished_screen(folder)) {
    throw UserError(folder.string() + " is neither a published folder nor a finished screen");
  }
  for (const fs::path path : present) {
    const fs::path place = path.parent_path();
    if (path.filename() != kResultFile || !holds_finished_screen(folder / place)) continue;
    note_fault(verification, [&] {
      reading(place.empty() ? "the screen" : place.string(),
              [&] { check_verdicts(folder, place, threads, verification); });
    });
  }
  return verification;
}

}  // namespace drop7
