#include "screen/records/pool.h"

#include <fmt/format.h>

#include "base/runtime/progress.h"
#include "base/text/text.h"
#include "screen/records/register.h"
#include "stats/summary.h"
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
  PooledContrast result =
      pool(runs, options.contrast, attempts_in_register(runs.front(), options.ledger));
  if (options.format == "json") {
    Node node = contrast_node(result.pooled.contrast, result.pooled.gate);
    node.add("name", result.pooled.name);
    node.add("decide_by", to_text(result.scores));
    node.add("fresh", result.fresh);
    node.add("contrasts_read", result.family);
    node.add("left_out", attempts_node(result.left_out));
    node.add("unidentified", Node::list(result.unidentified));
    node.add("adopted", result.obstacle.empty());
    node.add("obstacle", result.obstacle);
    return print(to_json(node));
  }
  result.blocks.push_back({"pooled", result.pooled.contrast, result.pooled.gate});
  print(fmt::format("{}, {} scores, {}\n{}", result.pooled.name, to_text(result.scores),
                    result.fresh ? "all fresh" : "NOT ALL FRESH", contrast_table(result.blocks)));
  if (const auto& bounds = result.pooled.contrast.corrected; bounds && result.family > 1) {
    print(fmt::format(
        "Corrected for reading {} contrasts at once: bootstrap {} to {}, t bound {}, {}\n",
        result.family, signed_with_commas(bounds->bootstrap_lower),
        signed_with_commas(bounds->bootstrap_upper), signed_with_commas(bounds->t_lower),
        to_text(verdict_of(bounds))));
  }
  for (const std::string& arm : result.unidentified)
    print(arm + ": only its name and hash show that it is one player in every run\n");
  if (!result.left_out.empty())
    print(fmt::format("LEFT OUT: {}. The bounds do not hold for runs picked by their results.\n",
                      attempts_text(result.left_out)));
  print(result.obstacle.empty() ? "adopted\n" : "not adopted, as " + result.obstacle + '\n');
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
