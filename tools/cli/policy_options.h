// A policy on the command line.
#pragma once

#include <string>

#include "search/named/policy_fields.h"
#include "tools/cli/command.h"

namespace drop7 {

// Every name, with its parameters.
std::string policy_help();

}  // namespace drop7
