// The one reader and the one writer of a PolicySpec. As text, a policy is its name and any
// settings:
//
//   best effort=quick weights=runs/a/final.d7n paths=14
//   timeout_seconds=5 d7p:python3 engine.py
//
// Flags and the keys of an experiment file set the same things. Every reader throws UserError.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/files/path.h"
#include "base/text/document.h"
#include "search/spec.h"

namespace drop7 {

// An outside program's name is this and a shell command, which runs to the end of the text.
constexpr std::string_view kOutsidePrefix = "d7p:";
bool is_outside_policy(std::string_view name);

// For a policy that was read from `source`, a file that may have come from anyone. Throws UserError
// if it is an outside program whose command is not among those that this user has `named`, with or
// without the d7p: before them. The message says to name it by `flag`.
void require_named(const PolicySpec& stored, const std::vector<std::string>& named,
                   const std::string& source, std::string_view flag);
// Whether that would pass.
bool may_run(const PolicySpec& stored, const std::vector<std::string>& named);

// `key` is weights, blend, effort or a parameter's name. Each may be set once.
void set_setting(PolicySpec& spec, std::string_view key, std::string_view value);

// Like "paths=14".
void set_parameter(PolicySpec& spec, std::string_view setting);

// Sets the name, and adds to the settings. A value may be in quotes, and a file's name may hold
// spaces without them. A setting whose key is in
// `callers` goes there instead, and may also follow an outside program's command.
void apply_policy_text(PolicySpec& spec, std::string_view text,
                       std::map<std::string, std::string>* callers = nullptr);
PolicySpec parse_policy(std::string_view text);

// From the keys of a table. Relative paths start at `folder`.
std::vector<std::string> policy_keys();
PolicySpec read_policy(const Node& table, const fs::path& folder);

// What parse_policy reads back.
std::string policy_text(const PolicySpec& spec);

// The words of a command line, unquoted: `flag` and the name, then the settings under `prefix`.
std::vector<std::string> policy_flags(const PolicySpec& spec, const std::string& flag = "--policy",
                                      const std::string& prefix = "--");

bool has_settings(const PolicySpec& spec);

}  // namespace drop7
