#include "screen/records/register.h"

#include <fmt/format.h>

#include "tools/cli/shared_options.h"

namespace drop7::register_command {
namespace {

struct Options {
  std::optional<std::int64_t> number;
  bool verify = false;
  std::string format;
  fs::path ledger;
  int threads = 1;
};

std::string recomputed_text(Register& runs, std::int64_t number, const Options& options) {
  const RunFiles files = runs.files(number);
  try {
    const Run run = parse_run(files);
    const Result result = recompute(run, files, options.threads);
    return options.format == "json" ? files.result : result_text(run, result);
  } catch (const UserError& fault) {
    throw CheckFailed(fmt::format("run {}: {}", number, fault.what()));
  }
}

void show(const Options& options) {
  Register runs(options.ledger);
  if (options.number) return print(recomputed_text(runs, *options.number, options));
  const std::vector<RegisterEntry> entries = runs.entries();
  Node list = Node::list();
  for (const RegisterEntry& entry : entries) {
    if (options.verify) recomputed_text(runs, entry.number, options);
    list.push(Node::table({{"run", entry.number},
                           {"opened", entry.time},
                           {"folder", entry.folder},
                           {"result", entry.result}}));
  }
  if (options.format == "json") return print(to_json(list));
  print(register_text(entries, runs.unfinished()));
  if (options.verify) print("Every verdict follows from its stored games.\n");
}

void define(Command& command) {
  auto& options = command.state<Options>();
  const Option run = command.option(
      "RUN", options.number, "A run to recompute from its stored games, and show", 1, INT64_MAX);
  command.flag("--verify", options.verify, "Recompute every run").excludes(run);
  add_format_option(command, options.format, {"text", "json"});
  add_threads_option(command, options.threads);
  add_ledger_option(command, options.ledger);
  command.example("drop7 register");
  command.example("drop7 register 3");
  command.run([&options] { show(options); });
}

const Subcommand kEntry(Activity::kKeep, "register", "List every screen and its verdicts", define);

}  // namespace
}  // namespace drop7::register_command
