// A policy on the command line.
#pragma once

#include <string>

#include "search/policies.h"
#include "search/spelling.h"
#include "tools/cli/command.h"

namespace drop7 {

// --policy (or `name`), --weights, --blend, --effort and --set.
// Returns the first, which is required unless `spec` already names a policy.
Option add_policy_options(Command& command, PolicySpec& spec, const std::string& name = "--policy");

// Only --weights, --effort and --set, for a policy that is fixed.
std::vector<Option> add_tree_options(Command& command, PolicySpec& spec,
                                     const std::string& prefix = "--");

// One option, which takes a name and any settings after it.
Option add_policy_name_option(Command& command, PolicySpec& spec, const std::string& name,
                              const std::string& help);

// Every name, with its parameters.
std::string policy_help();

// --versus, with --versus-weights and the other settings.
void add_versus_options(Command& command, PolicySpec& spec, const std::string& help);

}  // namespace drop7
