#include "base/runtime/progress.h"
#include "play/jobs/game_options.h"
#include "tools/cli/policy_options.h"
#include "tools/cli/shared_options.h"
#include "tools/cli/signals.h"
#include "web/server/server.h"

namespace drop7::serve_command {
namespace {

void define(Command& command) {
  auto& settings = command.state<web::ServerSettings>();
  command.describe(
      "Prints its address, and answers there until Ctrl-C. It listens only on this machine.");
  command.option("--port", settings.port, "0 takes any free one", 0, 65535);
  command
      .custom(
          "--policy", "For hints, rivals and analysis, like 'best effort=quick'; may be repeated",
          [&settings](const std::string& text) { settings.policies.push_back(parse_policy(text)); })
      .value_name("POLICY")
      .default_text("best")
      .repeatable();
  add_db_option(command, settings.leaderboard);
  command.option("--round", settings.round,
                 "The featured round of the global game; a name or a file");
  const Option runs =
      command
          .option("--runs", settings.runs, "Show the training runs and screens below this folder")
          .value_name("DIR");
  command.flag("--public", settings.is_public, "Serve other people, through a proxy")
      .excludes(runs);
  add_threads_option(command, settings.threads);
  command.example("drop7 serve");
  command.example("drop7 serve --policy best --policy fair-d3s7 --runs runs");
  command.run([&settings] {
    if (settings.policies.empty()) settings.policies = {{"best"}};
    catch_interrupts();
    web::serve(settings, [](const std::string& address) {
      print(address + '\n');
      note("Open that address in a browser. Ctrl-C stops the server.");
    });
  });
}

const Subcommand kEntry(Activity::kPlay, "serve", "Play, analyse and watch runs in a browser",
                        define);

}  // namespace
}  // namespace drop7::serve_command
