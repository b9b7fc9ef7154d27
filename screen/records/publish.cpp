#include "screen/records/publish.h"

#include <fmt/format.h>
#include <fnmatch.h>
#include <unistd.h>

#include <regex>

#include "base/files/compression.h"
#include "base/files/file.h"
#include "base/files/sha256.h"
#include "base/runtime/host.h"
#include "base/runtime/progress.h"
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

bool is_excluded(const std::string& path, const std::vector<std::string>& globs) {
  return std::ranges::any_of(globs, [&](const std::string& glob) { return matches(glob, path); });
}

// Whether a text that follows an opening ' holds the closing one. An apostrophe within a name has a
// letter after it, or is written '\'' as for a shell.
bool closes_quote(std::string_view text) {
  static const std::regex within_name(R"('\\+''|'[[:alpha:]])");
  return std::regex_replace(std::string(text), within_name, "").find('\'') != std::string::npos;
}

bool is_among(const fs::path& name, std::initializer_list<const char*> names) {
  return std::ranges::count(names, name.string()) != 0;
}

// A finished screen's journals and shards only repeat its games.json, and its paths are private.
bool is_scaffolding(const fs::path& file) {
  const fs::path folder = file.parent_path();
  return file.filename().string().starts_with(kHiddenPrefix) ||
         (is_among(file.filename(), {kJournalFile, kSourcesFile}) &&
          holds_finished_screen(folder)) ||
         (folder.filename().string().starts_with(kShardFolderPrefix) &&
          holds_finished_screen(folder.parent_path()));
}

std::vector<std::string> paths_to_publish(const fs::path& run,
                                          const std::vector<std::string>& exclude,
                                          std::vector<std::string>& notes) {
  std::vector<std::string> paths;
  for (const std::string& path : files_below(run)) {
    const fs::path file = run / path;
    if (is_scaffolding(file)) continue;
    const bool is_inside = fs::is_regular_file(file) &&
                           *fs::relative(file, run).begin() != "..";  // which follows every link
    if (is_inside && !is_excluded(path, exclude)) {
      paths.push_back(path);
    } else if (is_among(file.filename(), {kPlanFile, kOpeningFile, kGamesFile, kResultFile}) &&
               holds_finished_screen(file.parent_path())) {
      throw UserError(path +
                      " cannot be excluded, or be a link that leaves the run: the verdicts are "
                      "recomputed from it");
    } else if (!is_excluded(path, exclude)) {
      notes.push_back(path +
                      " is left out: it is a link to something other than a file of the run");
    }
  }
  for (const std::string& path : paths) {
    if (fs::path(path).filename() == kJournalFile)
      throw UserError("the run in " + (run / path).parent_path().string() + " is unfinished");
    if (is_among(path, {kManifestFile, kSumsFile}) || !is_publishable_path(path))
      throw UserError("a file named " + in_quotes(path) +
                      " cannot be published: rename or --exclude it");
  }
  if (paths.empty()) throw UserError(run.string() + " holds nothing to publish");
  return paths;
}

// Counts what it is given, and passes it on if there is a file to write.
struct CountedSink final : ByteSink {
  void write_bytes(Bytes bytes) override {
    size += bytes.size();
    if (file) file->write_bytes(bytes);
  }

  std::optional<AtomicFile> file;
  std::uint64_t size = 0;
};

// Writes the published copies into a folder, or nowhere if its path is empty.
class Packer {
 public:
  Packer(fs::path run, const OtherFiles& others, fs::path folder)
      : run_(std::move(run)), others_(others), folder_(std::move(folder)) {}

  Publication pack_all(const std::vector<std::string>& exclude) {
    std::vector<std::string> paths = paths_to_publish(run_, exclude, done_.notes);
    for (const auto& [path, file] : others_) {
      if (is_excluded(path, exclude) || is_there(run_ / path)) continue;
      paths.push_back(path);
      done_.notes.push_back(
          fmt::format("{} is a copy of {}, which a screen played with", path, file.string()));
    }
    std::uint64_t bytes = 0;
    for (const std::string& path : paths) {
      bytes += fs::file_size(source_of(path));
      if (fs::path(path).filename() == kPlanFile) note_new_hash(path);
    }
    ProgressMeter meter("Packing", bytes, "");
    Manifest manifest;
    for (const std::string& path : paths) {
      const std::optional<std::string> text = shared_text(path);
      ArchivedFile& file = manifest.files.emplace_back(
          ArchivedFile{path, text ? text->size() : fs::file_size(source_of(path)),
                       is_worth_compressing(source_of(path))});
      store(file, [&](ByteSink& sink) {
        text ? sink.write_text(*text) : copy_unchanged(path, sink, meter);
      });
    }
    const std::string json = to_json(to_node(manifest));
    for (const auto& own :
         {std::pair(kManifestFile, json), {kSumsFile, sums_text(manifest, json)}}) {
      ArchivedFile file{own.first};
      store(file, [&](ByteSink& sink) { sink.write_text(own.second); });
    }
    return done_;
  }

 private:
  fs::path source_of(const std::string& path) const {
    return is_there(run_ / path) ? run_ / path : others_.at(path);
  }

  // Only those that every command reads compressed, and that people do not open by hand.
  static bool is_worth_compressing(const fs::path& file) {
    constexpr std::uint64_t kLeastBytes = 16 << 10;
    return (file.filename() == kGamesFile || is_among(file.extension(), {".d7t", ".bin"})) &&
           fs::file_size(file) >= kLeastBytes && !is_zstd_file(file) &&
           !fs::exists(file.string() + ".zst");
  }

  // A plan can hold a path in an arm's name or command. The other files then name its new hash.
  void note_new_hash(const std::string& path) {
    const std::string plan = read_file(source_of(path));
    const std::string was = sha256_of(bytes_of(plan));
    const std::string now = sha256_of(bytes_of(without_absolute_paths(plan)));
    if (was == now) return;
    new_hashes_[was] = now;
    done_.notes.push_back(fmt::format("{} had the SHA-256 {}, and now has {}", path, was, now));
  }

  // A record, page or log as it is to be published. Nothing for any other kind of file.
  std::optional<std::string> shared_text(const std::string& path) {
    const fs::path kind = fs::path(path).extension();
    if (!is_among(kind, {".json", ".jsonl", ".toml", ".html", ".log", ".out", ".md", ".txt"}))
      return std::nullopt;
    const std::string original = read_file(source_of(path));
    // A page's own script comes last, and may not change.
    const std::size_t end = kind == ".html" ? original.find("<script>") : std::string::npos;
    std::string text = without_absolute_paths(std::string_view(original).substr(0, end));
    if (end != std::string::npos) text += original.substr(end);
    if (text != original)
      done_.notes.push_back(path + " has its absolute paths cut to their last part");
    for (const auto& [was, now] : new_hashes_) {
      for (std::size_t at = 0; (at = text.find(was, at)) != std::string::npos;)
        text.replace(at, was.size(), now);
    }
    return text;
  }

  // Models and programs must keep their bytes, so one that names a private folder is refused.
  void copy_unchanged(const std::string& path, ByteSink& sink, ProgressMeter& meter) const {
    constexpr std::size_t kOverlap = 4096;
    const char* home = std::getenv("HOME");
    const std::array<fs::path, 3> places = {home != nullptr ? home : "", fs::current_path(),
                                            fs::canonical(run_).parent_path()};
    InputFile source(source_of(path));
    std::vector<std::byte> buffer(1 << 20);
    std::string recent;
    while (const std::size_t size = source.read_some(buffer)) {
      if (stop_requested()) throw Interrupted("interrupted; nothing was published");
      recent.erase(0, recent.size() - std::min(recent.size(), kOverlap));
      recent += text_of(std::span(buffer).first(size));
      for (const fs::path& place : places) {
        // A shorter one could turn up among a model's weights by chance.
        if (place.native().size() > 4 && recent.find(place / "") != std::string::npos)
          throw UserError(fmt::format("{} holds the private path {}: mend or --exclude it", path,
                                      place.string()));
      }
      sink.write_bytes(std::span(buffer).first(size));
      meter.advance(size);
    }
  }

  // Fills in the file's digests.
  void store(ArchivedFile& file, const std::function<void(ByteSink&)>& write_contents) {
    constexpr int kLevel = 9;
    CountedSink target;
    if (!folder_.empty()) {
      fs::create_directories((folder_ / file.path).parent_path());
      target.file.emplace(folder_ / file.stored_path());
    }
    Sha256 stored(&target);
    ZstdSink compressor(stored, kLevel);
    Sha256 contents(&compressor);
    write_contents(file.compressed ? contents : stored);
    if (file.compressed) compressor.finish();
    if (target.file) target.file->commit();
    file.stored_sha256 = stored.hex();
    file.sha256 = (file.compressed ? contents : stored).hex();
    done_.sizes[file.stored_path()] = target.size;
  }

  fs::path run_;
  const OtherFiles& others_;
  fs::path folder_;
  std::map<std::string, std::string> new_hashes_;
  Publication done_;
};

}  // namespace

std::string without_absolute_paths(std::string_view text) {
  std::string kept;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t start = at;
    const char before = at == 0 ? ' ' : text[at - 1];
    const bool is_quoted = std::string_view("\"';>=").find(before) != std::string::npos;
    const bool may_begin =
        is_quoted || std::string_view(" \t\n`:,([").find(before) != std::string::npos;
    // Passes over each folder, up to the slash after it. One in quotes may have spaces in its name,
    // unless they lead to a flag or to another path.
    while (may_begin && text[at] == '/') {
      const std::size_t end = text.find_first_of(is_quoted ? "/\"<>\n" : "/\"<>\n \t", at + 1);
      const std::string_view name = text.substr(at + 1, end - at - 1);
      if (end == std::string::npos || text[end] != '/' || name.empty() || trim(name) != name ||
          name.find(" --") != std::string::npos || (before == '\'' && closes_quote(name)))
        break;
      at = end;
    }
    if (at == start) kept += text[at];
  }
  return kept;
}

Publication publish(const fs::path& run, const std::vector<std::string>& exclude,
                    const fs::path& out, const OtherFiles& others) {
  if (out.empty()) return Packer(run, others, {}).pack_all(exclude);
  if (fs::exists(out) && !(fs::is_directory(out) && fs::is_empty(out)))
    throw UserError(out.string() + " is there already: publish to a new folder");
  fs::path target = fs::weakly_canonical(fs::absolute(out));
  if (!target.has_filename()) target = target.parent_path();
  const fs::path draft = fmt::format("{}.draft-{}", target.string(), getpid());
  try {
    prepare_output_folder(draft);
    Publication done = Packer(run, others, draft).pack_all(exclude);
    if (const Verification check = verify(draft); !check.faults.empty())
      throw UserError(fmt::format("{} does not verify: {}", run.string(), check.faults.front()));
    fs::rename(draft, target);  // which replaces no file, and no folder that holds one
    return done;
  } catch (...) {
    std::error_code ignored;
    fs::remove_all(draft, ignored);
    throw;
  }
}

}  // namespace drop7
