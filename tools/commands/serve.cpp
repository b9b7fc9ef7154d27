// Serving policies: to a browser, and to other programs.

#include <fmt/format.h>

#include "base/runtime/progress.h"
#include "play/jobs/game_options.h"
#include "search/d7p/protocol.h"
#include "tools/cli/command.h"
#include "tools/cli/signals.h"
#include "tools/cli/terminal.h"
#include "web/server/server.h"

namespace drop7::serve_command {
namespace {

void define_serve(Command& command) {
  auto& settings = command.state<web::ServerSettings>();
  command.describe(
      "Prints its address, and answers there until Ctrl-C. It listens only on this machine.");
  command.option("--port", settings.port, "The port to listen on; 0 takes any free one", 0, 65535);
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
    web::serve(settings, [&settings](const std::string& address) {
      print(address + '\n');
      note(fmt::format("Open {} in a browser. Ctrl-C stops the server.",
                       settings.runs.empty() ? "that address"
                                             : "the second address, whose token shows your runs,"));
    });
  });
}

const Subcommand kServe(Activity::kPlay, "serve", "Play, analyse and watch runs in a browser",
                        define_serve);

void answer_lines(const PolicySpec& spec) {
  const auto policy = make_policy(spec);
  Engine engine(*policy);
  while (const auto line = read_input_line(kLongestD7pLine)) {
    const auto answer = engine.answer(*line);
    if (!answer) return;
    print(*answer);
  }
}

void define_engine(Command& command) {
  auto& spec = command.state<PolicySpec>();
  add_policy_options(command, spec);
  add_threads_option(command, spec.search_threads);
  command.example("printf 'position startpos next 3 rise 5\\ngo\\n' | drop7 engine --policy best");
  command.runs_on_every_rank();  // each rank of a screen starts its own
  command.run([&spec] { answer_lines(spec); });
}

const Subcommand kEngine(Activity::kPlay, "engine", "Serve a policy over the D7P line protocol",
                         define_engine);

}  // namespace
}  // namespace drop7::serve_command
