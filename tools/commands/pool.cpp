#include "records/pool.h"

#include <fmt/format.h>

#include "records/register.h"
#include "stats/summary.h"
#include "tools/cli/shared_options.h"
#include "tools/cli/study_options.h"

namespace drop7 {
namespace {

struct Options {
  std::vector<std::string> runs;
  std::string contrast;
  std::string format;
  std::filesystem::path ledger;
};

void print_pooled(const Options& options) {
  std::vector<Run> runs;
  for (const std::string& name : options.runs) {
    const RunFiles files = find_run(name, options.ledger);
    reading(name, [&] { recompute(runs.emplace_back(parse_run(files)), files); });
  }
  PooledContrast result = pool(runs, options.contrast);
  if (options.format == "json") {
    Node node = contrast_node(result.pooled.contrast, result.pooled.gate);
    node.add("name", result.pooled.name);
    node.add("decide_by", to_text(result.scores));
    node.add("fresh", result.fresh);
    return print(to_json(node));
  }
  result.blocks.push_back({"pooled", result.pooled.contrast, result.pooled.gate});
  print(fmt::format("{}, {} scores, {}\n{}", result.pooled.name, to_text(result.scores),
                    result.fresh ? "all fresh" : "NOT ALL FRESH", contrast_table(result.blocks)));
}

void define(Command& command) {
  auto& options = command.state<Options>();
  command.option("RUNS", options.runs, "Folders, or numbers in the register").required();
  command.option("--contrast", options.contrast, "Its name, if the first run has several");
  add_format_option(command, options.format, {"text", "json"});
  add_ledger_option(command, options.ledger);
  command.example("drop7 pool runs/depth runs/depth-again");
  command.run([&options] { print_pooled(options); });
}

const Subcommand kEntry("pool", "Read one contrast over several runs' blocks", define);

}  // namespace
}  // namespace drop7
