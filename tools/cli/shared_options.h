#pragma once

// Options that several commands spell alike.

#include <string>
#include <vector>

#include "base/files/lock.h"
#include "base/files/path.h"
#include "play/jobs/block_job.h"
#include "play/ledger/ledger.h"
#include "play/record.h"
#include "search/named/policy_fields.h"
#include "search/policies.h"
#include "tools/cli/command.h"

namespace drop7 {

// --threads, for a command that is no Job. It defaults to the cores available.
Option add_threads_option(Command& command, int& threads);

// --format, which defaults to the first of `formats`.
Option add_format_option(Command& command, std::string& format,
                         const std::vector<std::string>& formats);

// For a command that shows how a policy plays: a forfeit is a failed check, and not bad input.
void check_no_forfeits(std::string_view player, std::span<const GameRecord> games);

}  // namespace drop7
