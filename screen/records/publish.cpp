#include "screen/records/publish.h"

#include <fmt/format.h>
#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>

#include "base/files/compression.h"
#include "base/files/file.h"
#include "base/files/sha256.h"
#include "base/runtime/host.h"
#include "base/runtime/progress.h"
#include "base/text/text.h"
#include "play/shard.h"
#include "screen/records/run_files.h"

namespace drop7 {
namespace {

bool matches(const std::string& glob, const std::string& path) {
  const std::string pattern = glob.ends_with('/') ? glob.substr(0, glob.size() - 1) : glob;
  for (fs::path part = path; !part.empty(); part = part.parent_path()) {
    if (fnmatch(pattern.c_str(), part.c_str(), 0) == 0) return true;
    if (fnmatch(pattern.c_str(), part.filename().c_str(), 0) == 0) return true;
  }
  return false;
}

// A finished screen's journals and shards only repeat its games.json, and its paths are private.
bool is_scaffolding(const fs::path& run, const fs::path& path) {
  if (path.filename().string().starts_with(kHiddenPrefix)) return true;
  const fs::path folder = (run / path).parent_path();
  if ((path.filename() == kJournalFile || path.filename() == kSourcesFile) &&
      holds_finished_screen(folder))
    return true;
  return path.parent_path().filename().string().starts_with(kShardFolderPrefix) &&
         holds_finished_screen(folder.parent_path());
}

bool is_needed_for_verdicts(const fs::path& file) {
  const fs::path name = file.filename();
  return (name == kPlanFile || name == kOpeningFile || name == kGamesFile || name == kResultFile) &&
         holds_finished_screen(file.parent_path());
}

// What people open first stays as it is.
bool is_worth_compressing(const fs::path& file) {
  constexpr std::uint64_t kLeastBytes = 16 << 10;
  return fs::file_size(file) >= kLeastBytes && file.extension() != ".html" &&
         file.filename() != kResultFile && !is_zstd_file(file) &&
         !fs::exists(file.string() + ".zst");
}

std::uint64_t copy_with_progress(InputFile& source, ByteSink& sink, ProgressMeter& meter) {
  std::vector<std::byte> buffer(1 << 20);
  std::uint64_t copied = 0;
  while (const std::size_t size = source.read_some(buffer)) {
    if (stop_requested()) throw Interrupted("interrupted; nothing was published");
    sink.write_bytes(std::span(buffer).first(size));
    meter.advance(size);
    copied += size;
  }
  return copied;
}

void pack(const fs::path& run, PublishedFile& file, const fs::path& folder, ProgressMeter& meter) {
  constexpr int kLevel = 9;
  fs::create_directories((folder / file.path).parent_path());
  InputFile source(run / file.path);
  AtomicFile target(folder / file.stored_path());
  Sha256 stored(&target);
  if (file.compressed) {
    ZstdSink compressor(stored, kLevel);
    Sha256 contents(&compressor);
    file.bytes = copy_with_progress(source, contents, meter);
    compressor.finish();
    file.sha256 = contents.hex();
  } else {
    file.bytes = copy_with_progress(source, stored, meter);
    file.sha256 = stored.hex();
  }
  file.stored_sha256 = stored.hex();
  target.commit();
}

void pack_all(const fs::path& run, std::vector<PublishedFile>& files, const fs::path& folder) {
  std::uint64_t bytes = 0;
  for (const PublishedFile& file : files) bytes += file.bytes;
  ProgressMeter meter("Packing", bytes, "");
  for (PublishedFile& file : files) pack(run, file, folder, meter);
  const std::string manifest = manifest_json(files);
  write_file(folder / kManifestFile, manifest);
  write_file(folder / kSumsFile, sums_text(files, manifest));
  const Verification verification = verify(folder);
  if (!verification.faults.empty()) {
    throw UserError(
        fmt::format("{} does not verify: {}", run.string(), verification.faults.front()));
  }
}

}  // namespace

std::vector<std::string> files_below(const fs::path& folder) {
  if (!fs::is_directory(folder)) throw UserError(folder.string() + " is not a folder");
  std::vector<std::string> paths;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) paths.push_back(entry.path().lexically_relative(folder).string());
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

std::vector<PublishedFile> files_to_publish(const fs::path& run,
                                            const std::vector<std::string>& exclude) {
  std::vector<PublishedFile> files;
  for (const std::string& path : files_below(run)) {
    const fs::path file = run / path;
    if (is_scaffolding(run, path)) continue;
    if (std::any_of(exclude.begin(), exclude.end(),
                    [&](auto& glob) { return matches(glob, path); })) {
      if (!is_needed_for_verdicts(file)) continue;
      throw UserError(path + " cannot be excluded: the verdicts are recomputed from it");
    }
    if (file.filename() == kJournalFile) {
      throw UserError("the screen in " + file.parent_path().string() + " is unfinished");
    }
    if (path == kManifestFile || path == kSumsFile || !is_publishable_path(path)) {
      throw UserError(fmt::format("a file named {} cannot be published: rename or --exclude it",
                                  in_quotes(path)));
    }
    files.push_back({path, fs::file_size(file), is_worth_compressing(file)});
  }
  if (files.empty()) throw UserError(run.string() + " holds nothing to publish");
  return files;
}

std::vector<PublishedFile> publish(const fs::path& run, std::vector<PublishedFile> files,
                                   const fs::path& out) {
  if (fs::exists(out) && !(fs::is_directory(out) && fs::is_empty(out))) {
    throw UserError(out.string() + " is there already: publish to a new folder");
  }
  fs::path target = fs::weakly_canonical(fs::absolute(out));
  if (!target.has_filename()) target = target.parent_path();
  const fs::path draft = fmt::format("{}.draft-{}", target.string(), getpid());
  prepare_output_folder(draft);
  try {
    pack_all(run, files, draft);
    fs::rename(draft, target);
  } catch (...) {
    std::error_code ignored;
    fs::remove_all(draft, ignored);
    throw;
  }
  return files;
}

}  // namespace drop7
