// A run says what it is as a document: all that decides its results, and nothing else. It may go on
// only under the same one.
#pragma once

#include <optional>
#include <string>

#include "base/text/document.h"

namespace drop7 {

// The first difference, like "move_cap has changed from 2000 to 9", or nothing.
std::optional<std::string> what_changed(const Node& was, const Node& now);

// Throws UserError, naming `holder` (a folder or a checkpoint) and what changed.
void require_same_run(const std::string& holder, const Node& was, const Node& now);

// The identity of a run that keeps it as flags, like "--batch 128 --set paths=7".
Node identity_of_flags(std::string_view flags);

}  // namespace drop7
