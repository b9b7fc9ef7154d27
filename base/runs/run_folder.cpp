#include "base/runs/run_folder.h"

#include <fmt/format.h>

#include "base/text/identity.h"

namespace drop7 {
namespace {

constexpr const char* kRunFormat = "drop7-run";
constexpr int kRunVersion = 1;

fs::path record_file(const fs::path& folder, const std::string& kind) {
  return folder / fmt::format("{}{}.json", kHiddenPrefix, kind);
}

}  // namespace

RunFolder::RunFolder(const fs::path& folder, const std::string& kind,
                     const std::vector<std::string>& files, bool holds_run)
    : place_{folder, !is_there(folder)},
      lock_(lock_folder(folder)),
      record_(record_file(folder, kind)) {
  if (is_there(record_)) {
    read_document(record_, kRunFormat, kRunVersion, [&](const Node& root) {
      earlier_seconds_ = root.at("seconds").real();
      for (const Node& name : root.at("files").items()) files_.insert(name.text());
      for (const Node& part : root.at("parts").members()) parts_.add(part.key(), part);
    });
  } else if (holds_run) {
    files_.insert(files.begin(), files.end());
  }
  std::erase_if(files_, [&](const std::string& name) { return !is_there(folder / name); });
  for (const std::string& name : files) {
    if (!is_there(folder / name)) {
      // It is entered beforehand, since a kill may come just after it is written.
      reserved_.try_emplace(name, folder / name, [this, name] { own(name); });
    } else if (!files_.contains(name)) {
      throw UserError(
          fmt::format("{} is there already, and is not this {}'s: move it, or choose another --out",
                      (folder / name).string(), kind));
    }
  }
  save();
}

RunFolder::~RunFolder() {
  try {
    std::erase_if(files_, [&](const std::string& name) { return !is_there(*this / name); });
    if (files_.empty()) {
      fs::remove(record_);
    } else {
      save();
    }
  } catch (const std::exception&) {
    // The record stays as a kill would leave it.
  }
}

RunFolder::Place::~Place() {
  std::error_code not_empty;
  if (is_new) fs::remove(path, not_empty);
}

void RunFolder::own(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  files_.insert(name);
  reserved_.erase(name);
  save();
}

void RunFolder::hold_to(const std::string& part, const Node& setup, bool has_results) {
  if (const Node* was = setup_of(part); was != nullptr && has_results)
    require_same_run(place_.path.string(), Node::table({{part.c_str(), *was}}),
                     Node::table({{part.c_str(), setup}}));
  parts_ = parts_.without(part);
  parts_.add(part, setup);
  save();
}

void RunFolder::keep_command(const std::string& command) {
  if (command.empty()) return;
  hold_to("command", fmt::format("cd {} && {}", shell_word(fs::current_path().string()), command),
          /*has_results=*/false);
}

std::string kept_command(const fs::path& folder, const std::string& kind) {
  const fs::path file = record_file(folder, kind);
  std::string command;
  if (!fs::is_regular_file(fs::symlink_status(file))) return command;
  read_document(file, kRunFormat, kRunVersion, [&](const Node& root) {
    if (const Node* kept = root.at("parts").find("command")) command = kept->text();
  });
  return command;
}

void RunFolder::save() const {
  const std::lock_guard lock(mutex_);
  write_file(record_, to_json(Node::table({{"format", kRunFormat},
                                           {"version", kRunVersion},
                                           {"seconds", seconds()},
                                           {"files", Node::list(files_)},
                                           {"parts", parts_}})));
}

}  // namespace drop7
