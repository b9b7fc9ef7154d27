#pragma once

// Options that several commands spell alike.

#include <string>
#include <vector>

#include "search/policies.h"
#include "tools/cli/command.h"

namespace drop7 {

// --threads, which defaults to the cores available.
Option add_threads_option(Command& command, int& threads);

// --format, which defaults to the first of `formats`.
Option add_format_option(Command& command, std::string& format,
                         const std::vector<std::string>& formats);

// --policy (or `name`), --weights, --blend, --effort and --set NAME=VALUE. Returns the first, which
// is required unless `spec` already names a policy.
Option add_policy_options(Command& command, PolicySpec& spec, const std::string& name = "--policy");

// Whether any of those but the first was given.
bool has_settings(const PolicySpec& spec);

// --allow-protected-seeds.
Option add_protected_seeds_option(Command& command, bool& allowed);

}  // namespace drop7
