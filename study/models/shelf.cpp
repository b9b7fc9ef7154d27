#include "study/models/shelf.h"

#include <fmt/format.h>

#include "base/files/file.h"
#include "base/files/sha256.h"
#include "base/runtime/progress.h"
#include "drop7/version.h"
#include "screen/records/publish.h"

namespace drop7 {
namespace {

constexpr const char* kModelFile = "model.json";
constexpr const char* kModelFormat = "drop7-model";
constexpr int kModelVersion = 1;

void copy_run(const fs::path& source, const fs::path& target) {
  const fs::path draft =
      target.parent_path() / fmt::format("{}{}", kHiddenPrefix, target.filename().string());
  fs::remove_all(draft);
  for (const std::string& path : files_below(source)) {
    if (fs::is_symlink(source / path) || is_partial_file(source / path)) continue;
    prepare_output_file(draft / path);
    InputFile original(source / path);
    AtomicFile copy(draft / path);
    copy_stream(original, copy);
    copy.commit();
  }
  fs::rename(draft, target);
}

}  // namespace

void mark_finished(const fs::path& folder, const ModelRecord& record) {
  Node root = Node::table({{"format", kModelFormat}, {"version", kModelVersion}});
  root.add_all(to_node(record));
  write_file(folder / kModelFile, to_json(root));
}

std::optional<ModelRecord> finished_model(const fs::path& folder, const Node& recipe) {
  if (!is_there(folder / kModelFile)) return std::nullopt;
  ModelRecord record = read_document(folder / kModelFile, kModelFormat, kModelVersion,
                                     [](const Node& root) { return from_node<ModelRecord>(root); });
  if (first_difference(record.recipe, recipe) || !is_there(folder / record.file))
    return std::nullopt;
  return record;
}

Shelf::Shelf(const fs::path& ledger, Node recipe, std::string from_sha256, int threads)
    : ledger_(ledger), recipe_(std::move(recipe)), from_sha256_(std::move(from_sha256)) {
  key_ = sha256_of(
      bytes_of(fmt::format("{} {} {} {}", to_json_line(recipe_), from_sha256_, program_version(),
                           recipe_.find("wall-seconds") != nullptr ? threads : 0)));
  ledger_.database().query(
      "CREATE TABLE IF NOT EXISTS models (recipe TEXT NOT NULL, folder TEXT NOT NULL, PRIMARY KEY "
      "(folder))");
}

void Shelf::enter(const fs::path& folder) {
  ledger_.database().query("INSERT OR REPLACE INTO models VALUES (?, ?)",
                           {key_, fs::canonical(folder).string()});
}

std::optional<ModelRecord> Shelf::copy_to(const fs::path& folder) {
  for (const Database::Row& row :
       ledger_.database().query("SELECT folder FROM models WHERE recipe = ?", {key_})) {
    const fs::path source = row[0];
    std::optional<ModelRecord> record;
    try {
      record = finished_model(source, recipe_);
      if (!record || record->from_sha256 != from_sha256_ ||
          sha256_of_file(source / record->file) != record->sha256)
        continue;
    } catch (const UserError& error) {
      note(fmt::format("An earlier study's model cannot be used: {}", error.what()));
      continue;
    }
    note(fmt::format("Copying {}, which has the same recipe, to {}", source.string(),
                     folder.string()));
    copy_run(source, folder);
    return record;
  }
  return std::nullopt;
}

}  // namespace drop7
