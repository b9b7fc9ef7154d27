#include "search/d7p/engine.h"

#include "search/d7p/protocol.h"
#include "tools/cli/policy_options.h"
#include "tools/cli/shared_options.h"
#include "tools/cli/terminal.h"

namespace drop7::engine_command {
namespace {

void serve(const PolicySpec& spec) {
  const auto policy = make_policy(spec);
  Engine engine(*policy);
  while (const auto line = read_input_line(kLongestD7pLine)) {
    const auto answer = engine.answer(*line);
    if (!answer) return;
    print(*answer);
  }
}

void define(Command& command) {
  auto& spec = command.state<PolicySpec>();
  add_policy_options(command, spec);
  add_threads_option(command, spec.search_threads);
  command.example("printf 'position startpos next 3 rise 5\\ngo\\n' | drop7 engine --policy best");
  command.runs_on_every_rank();  // each rank of a screen starts its own
  command.run([&spec] { serve(spec); });
}

const Subcommand kEntry(Activity::kPlay, "engine", "Serve a policy over the D7P line protocol",
                        define);

}  // namespace
}  // namespace drop7::engine_command
