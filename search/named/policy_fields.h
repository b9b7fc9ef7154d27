// A policy as fields of a command or a job.
//
// A resume may move a policy's weights, and a name such as `best` changes with each release. A job
// therefore also compares the player itself: see player_identity().
#pragma once

#include <string>

#include "base/text/fields.h"
#include "search/named/names.h"
#include "search/policies.h"
#include "search/spelling.h"

namespace drop7 {

// --policy (or `name`), --weights, --blend, --effort and --set. Returns the first.
Option add_policy_fields(Fields& fields, PolicySpec& spec, const std::string& name = "--policy");
// The same, where the first is required unless `spec` already names a policy.
Option add_policy_options(Fields& fields, PolicySpec& spec, const std::string& name = "--policy");

// Only --weights, --effort and --set, for a policy that is fixed.
std::vector<Option> add_tree_options(Fields& fields, PolicySpec& spec,
                                     const std::string& prefix = "--");

// One option, which takes a name and any settings after it.
Option add_policy_name_option(Fields& fields, PolicySpec& spec, const std::string& name,
                              const std::string& help);

// --versus, with --versus-weights and the other settings.
void add_versus_options(Fields& fields, PolicySpec& spec, const std::string& help);

// --teacher, with --teacher-weights and --teacher-set.
void add_teacher_options(Fields& fields, PolicySpec& spec);

// --judge and --judge-weights, which default to the built-in value network.
struct JudgeOptions {
  PolicySpec spec{"value"};

  // Returns both options.
  std::vector<Option> add_to(Fields& fields);
  LoadedLeaf load(int depth = 1) const { return load_judge(spec, depth); }
};

}  // namespace drop7
