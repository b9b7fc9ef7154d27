// A job is long work that one struct describes and one library call does. These are the fields that
// several jobs have, declared alike in each. See base/text/fields.h.
#pragma once

#include "base/runtime/machine.h"
#include "base/text/fields.h"

namespace drop7 {

struct JobBase {
  int threads = default_threads();
  // The keys of the fields that were named. One that is set to its default needs to be here only
  // to override a value that would be inherited or chosen.
  std::set<std::string> given{};
};

Option add_threads_option(Fields& fields, JobBase& job);

Option add_protected_seeds_option(Fields& fields, bool& allowed);
// --overwrite, or --force.
Option add_overwrite_option(Fields& fields, bool& overwrite);
// These two paths stay empty for the default ledger, and for the built-in suite.
Option add_ledger_option(Fields& fields, fs::path& ledger);
Option add_suite_option(Fields& fields, fs::path& suite);

Option add_seeds_option(Fields& fields, std::optional<SeedRange>& seeds,
                        const std::string& help = "The seeds to play, like 0xa52f2580:64");
Option add_move_cap_option(Fields& fields, int& move_cap);
Option add_judge_depth_option(Fields& fields, int& depth);
Option add_horizon_option(Fields& fields, std::optional<int>& horizon);

}  // namespace drop7
