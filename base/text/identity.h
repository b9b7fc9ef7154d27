// A run says what it is as a document: all that decides its results, and nothing else. It may go on
// only under the same one.
#pragma once

#include <optional>
#include <string>

#include "base/text/document.h"

namespace drop7 {

// The first difference, like "move_cap has changed from 2000 to 9", or nothing. `name` is what the
// two documents are called, if they are part of a larger one.
std::optional<std::string> what_changed(const Node& was, const Node& now,
                                        const std::string& name = {});

// The holder of a run, to a rank that follows.
constexpr const char* kFirstRank = "rank 0";

// Both throw UserError, naming `holder` (a folder, a checkpoint or kFirstRank) and what changed.
void require_same_run(const std::string& holder, const Node& was, const Node& now);
[[noreturn]] void refuse_other_run(const std::string& holder, const std::string& change);

}  // namespace drop7
