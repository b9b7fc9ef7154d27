#include "tools/cli/settings_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/document.h"
#include "base/text/text.h"
#include "search/named/names.h"
#include "search/spelling.h"
#include "train/progress_log.h"
#include "train/run_loop.h"

namespace drop7 {
namespace {

// These belong to one start of a run, or to its machine.
const Words kUnrecorded = {"out",     "resume", "continue",  "settings",
                           "threads", "format", "max-memory"};

// A line that gives one of a group replaces all of the recorded ones. So a run that paused at
// --wall-seconds goes on to its end if only --moves is given.
const std::vector<Words> kGroups = {{"moves", "games", "epochs", "wall-seconds", "plateau-window",
                                     "plateau-min-points", "no-final-checkpoint", "no-checkpoint"},
                                    {"policy", "weights", "blend", "effort", "set"},
                                    {"corpus", "share"}};

// Only as much as is needed before the real parse: the names, and the word that follows each.
RunOptions options_in(const Words& words) {
  RunOptions options;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!words[i].starts_with("--")) continue;
    const std::size_t equals = words[i].find('=');
    Words& values = options[words[i].substr(2, equals - 2)];
    if (equals != std::string::npos) {
      values.push_back(words[i].substr(equals + 1));
    } else if (i + 1 < words.size()) {
      values.push_back(words[i + 1]);
    }
  }
  return options;
}

RunOptions options_of_run(const fs::path& folder, const RunOptions& given) {
  RunOptions options = read_progress_log(folder / kProgressLogName).options;
  for (const Words& group : kGroups) {
    if (std::ranges::none_of(group, [&](const std::string& name) { return given.contains(name); }))
      continue;
    for (const std::string& name : group) options.erase(name);
  }
  return options;
}

RunOptions options_of_file(const fs::path& file, const Words& names) {
  constexpr int kSettingsVersion = 1;
  const std::string text = read_text_file(file, kLargestTypedFile);
  return reading(file.string(), [&] {
    const Node root = parse_toml(text);
    Words keys = names;
    std::erase(keys, "settings");
    keys.emplace_back("version");
    root.allow_only(keys);
    root.require_version(kSettingsVersion);
    RunOptions options = read_options(root);
    options.erase("version");
    return with_paths_from(file.parent_path(), options);
  });
}

Words amended(Words words, const Words& names, const Words& flags, SettingsSources& sources) {
  RunOptions given = options_in(words);
  if (given.contains("help")) return words;
  const auto add = [&](RunOptions more, const fs::path& source) {
    std::erase_if(more, [&](const auto& option) { return given.contains(option.first); });
    for (const auto& [name, values] : more) {
      if (std::ranges::count(names, name) == 0)
        throw UserError(
            fmt::format("{} holds another kind of run, which has --{}", source.string(), name));
    }
    std::ranges::copy(option_words(more), std::back_inserter(words));
    given.merge(more);
  };
  const auto path_of = [&](const char* name) {
    return given.contains(name) && !given[name].empty() ? fs::path(given[name].back()) : fs::path();
  };

  const fs::path source = path_of("settings");
  if (!source.empty() && !fs::is_directory(source)) add(options_of_file(source, names), source);
  for (const auto& option : given) sources.asked.insert(option.first);
  if (fs::is_directory(source)) add(options_of_run(source, given), source);
  const fs::path out = path_of("out");
  const auto is_on = [&](const char* flag) {
    return given.contains(flag) && given[flag] != Words{"false"};
  };
  if ((is_on("resume") || is_on("continue")) && !out.empty() && holds_checkpoint(out) &&
      fs::exists(out / kProgressLogName)) {
    sources.resumed = options_of_run(out, given);
    add(sources.resumed, out);
  }
  for (const std::string& flag : flags) std::erase(words, "--" + flag + "=false");
  return words;
}

}  // namespace

void add_settings_option(Command& command, SettingsSources& sources) {
  command
      .custom("--settings", "Take further options from a TOML file, or another run's folder",
              [](const std::string& /*read already*/) {})
      .value_name("PATH");
  command.amend([names = command.option_names(), flags = command.option_names(true), &sources](
                    Words words) { return amended(std::move(words), names, flags, sources); });
}

RunOptions with_paths_from(const fs::path& folder, RunOptions options) {
  for (auto& [name, values] : options) {
    for (std::string& value : values) {
      if (name == "policy") {
        PolicySpec spec = parse_policy(value);
        if (spec.weights.empty()) continue;
        spec.weights = folder / spec.weights;
        value = policy_text(spec);
      } else if (std::ranges::count(
                     Words{"weights", "init-from", "corpus", "labels", "ledger", "out"}, name) !=
                     0 &&
                 value != ":memory:" && !(name == "init-from" && value == kBest)) {
        value = fs::absolute(folder / value).lexically_normal().string();
      }
    }
  }
  return options;
}

RunOptions recorded_options(const Command& command) {
  RunOptions options = command.values();
  for (const std::string& name : kUnrecorded) options.erase(name);
  return with_paths_from(fs::current_path(), options);
}

}  // namespace drop7
