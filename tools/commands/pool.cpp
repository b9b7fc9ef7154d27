#include "screen/records/pool.h"

#include <fmt/format.h>

#include "base/runtime/progress.h"
#include "screen/records/register.h"
#include "tools/cli/shared_options.h"

namespace drop7::pool_command {
namespace {

struct Options {
  std::vector<std::string> runs;
  std::string contrast;
  std::string format;
  fs::path ledger;
};

std::vector<Attempt> attempts_in_register(const Run& run, const fs::path& ledger) {
  try {
    return Register(ledger).attempts_like(run);
  } catch (const UserError& error) {
    note(fmt::format("Only the attempts that these runs record are known: {}", error.what()));
    return {};
  }
}

void print_pooled(const Options& options) {
  std::vector<Run> runs;
  for (const std::string& name : options.runs) {
    const RunFiles files = find_run(name, options.ledger);
    reading(name, [&] { recompute(runs.emplace_back(parse_run(files)), files); });
  }
  const PooledContrast result =
      pool(runs, options.contrast, attempts_in_register(runs.front(), options.ledger));
  const Row all =
      contrast_row(result.pooled) + Row{{"name", "", result.pooled.name},
                                        {"decide_by", "", to_text(result.pooled.scores)},
                                        {"fresh", "", result.fresh},
                                        {"contrasts_read", "", result.family},
                                        {"left_out", "", to_node(result.left_out)},
                                        {"unidentified", "", to_node(result.unidentified)},
                                        {"adopted", "", result.obstacle.empty()},
                                        {"obstacle", "", result.obstacle}};
  if (options.format == "json") return print(to_json(row_node(all)));
  Table table;
  for (const NamedContrast& block : result.blocks) table.push_back(contrast_row(block));
  table.emplace_back(contrast_row(result.pooled)).front().text = "pooled";
  print(fmt::format("{}, {}\n{}", result.pooled.name, result.fresh ? "all fresh" : "NOT ALL FRESH",
                    table_text(table)));
  if (result.family > 1)
    print(fmt::format("Corrected for reading {} contrasts at once\n{}", result.family,
                      table_text({corrected_row(result.pooled)})));
  for (const std::string& arm : result.unidentified)
    print(arm + ": only its name and hash show that it is one player in every run\n");
  if (!result.left_out.empty())
    print(fmt::format("LEFT OUT: {}. The bounds do not hold for runs picked by their results.\n",
                      attempts_text(result.left_out)));
  print(decision_text(result.obstacle) + '\n');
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

const Subcommand kEntry(Activity::kCompare, "pool", "Read one contrast over several runs' blocks",
                        define);

}  // namespace
}  // namespace drop7::pool_command
