#include "analysis/answers.h"
#include "tools/cli/launch.h"
#include "tools/cli/shared_options.h"

namespace drop7::rollout_command {
namespace {

void define(Command& command) {
  auto& job = command.job<RolloutJob>();
  auto& format = command.state<std::string>();
  command.describe(
      "Plays each column, and then the policy, with the hidden numbers drawn afresh and the luck "
      "taken out. Columns that are clearly behind are dropped, except with --trials.");
  add_format_option(command, format, {"text", "json"});
  command.example(
      "drop7 rollout --board 0000000000000070000147000191146078899838888888888 --next 3 --rise 5 "
      "--policy best --horizon 5 --seconds 10");
  spread_job(command, job, run_rollout, [&format](const Rollout& rollout) {
    print(format == "json" ? to_json(rollout_node(rollout)) : rollout_text(rollout));
  });
}

const Subcommand kEntry(Activity::kStudy, "rollout",
                        "Value each column of a position by playing on", define);

}  // namespace
}  // namespace drop7::rollout_command
