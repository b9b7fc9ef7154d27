#include "screen/screen.h"
#include "tools/cli/shared_options.h"

namespace drop7::merge_command {
namespace {

struct Options {
  std::vector<fs::path> folders;
  fs::path out;
  fs::path ledger;
  int threads = 1;
  std::string format;
};

void merge(const Options& options) {
  if (options.out.empty() && options.folders.size() > 1)
    throw UserError("shards from several folders need --out DIR");
  const fs::path out = options.out.empty() ? options.folders.front() : options.out;
  const ScreenResult result = merge_shards(options.folders, out, options.ledger, options.threads);
  print(options.format == "json" ? to_json(result.node()) : result.text);
}

void define(Command& command) {
  auto& options = command.state<Options>();
  command.option("FOLDERS", options.folders, "Where screen --shard wrote").required();
  command.option("--out", options.out, "The merged run's folder")
      .value_name("DIR")
      .default_text("the one folder");
  add_threads_option(command, options.threads);
  add_format_option(command, options.format, {"text", "json"});
  add_ledger_option(command, options.ledger);
  command.example("drop7 merge runs/depth");
  command.run([&options] { merge(options); });
}

const Subcommand kEntry(Activity::kCompare, "merge", "Join a screen's shards into one finished run",
                        define);

}  // namespace
}  // namespace drop7::merge_command
