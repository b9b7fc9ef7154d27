#include "screen/records/register.h"

#include <fmt/format.h>

#include "screen/report.h"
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
    return options.format == "json" ? to_json(result_node(run, result)) : screen_text(run, result);
  } catch (const UserError& fault) {
    throw CheckFailed(fmt::format("run {}: {}", number, fault.what()));
  }
}

// A row for each contrast, and for each screen that has none or is unfinished.
Table listing(const std::vector<RegisterEntry>& entries, const std::vector<Lease>& unfinished) {
  Table table;
  const auto add = [&](const RegisterEntry& entry, const Node& contrast, const char* decision) {
    const auto cell = [](const Node& from, const char* key, const char* heading,
                         NumberStyle style = with_commas) {
      return Cell("", heading, from.find(key) != nullptr ? from.at(key) : Node(), style);
    };
    table.push_back({{"", "run", entry.number != 0 ? entry.number : Node(), decimals<0>},
                     {"", "opened", entry.time},
                     cell(entry.result, "seeds", "seeds"),
                     cell(entry.result, "fresh", "fresh"),
                     cell(contrast, "name", "contrast"),
                     cell(entry.result, "decide_by", "scores"),
                     cell(contrast, "games", "games"),
                     cell(contrast, "mean", "mean", signed_with_commas),
                     cell(contrast, "verdict", "verdict"),
                     {"", "decision", decision},
                     {"", "folder", entry.folder}});
  };
  for (const RegisterEntry& entry : entries) {
    const std::vector<Node>& contrasts = entry.result.at("contrasts").items();
    if (contrasts.empty()) add(entry, Node::table(), "-");
    for (const Node& contrast : contrasts)
      add(entry, contrast, contrast.at("adopted").boolean() ? "adopted" : "not adopted");
  }
  for (const Lease& lease : unfinished)
    add({0, lease.time, lease.purpose, Node::table({{"seeds", to_text(lease.seeds)}})},
        Node::table(), "unfinished");
  return table;
}

void show(const Options& options) {
  Register runs(options.ledger);
  if (options.number) return print(recomputed_text(runs, *options.number, options));
  const std::vector<RegisterEntry> entries = runs.entries();
  for (const RegisterEntry& entry : entries) {
    if (options.verify) recomputed_text(runs, entry.number, options);
  }
  if (options.format == "json") return print(to_json(to_node(entries)));
  const Table table = listing(entries, runs.unfinished());
  print(table.empty() ? "The register holds no screen.\n" : table_text(table));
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
