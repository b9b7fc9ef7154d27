#include "records/comparison.h"
#include "stats/summary.h"
#include "tools/cli/shared_options.h"
#include "tools/cli/study_options.h"

namespace drop7 {
namespace {

struct Options {
  ComparisonOptions comparison;
  BootstrapSettings bootstrap;
  std::string format;
};

void compare(const Options& options) {
  const ContrastPlan plan = options.comparison.plan();
  const NamedContrast result = compare_arms(read_artifact(options.comparison.file), plan,
                                            options.comparison.scores(), options.bootstrap);
  print(options.format == "json" ? to_json(contrast_node(result.contrast, result.gate))
                                 : contrast_table({result}));
}

void define(Command& command) {
  auto& options = command.state<Options>();
  options.comparison.add_to(command);
  command
      .option("--bootstrap-seed", options.bootstrap.seed, "As for NumPy's default_rng", 0,
              UINT64_MAX)
      .default_text("0xb0071eaf");
  command.option("--resamples", options.bootstrap.resamples, "Of the bootstrap", 100,
                 kMaxResamples);
  add_format_option(command, options.format, {"text", "json"});
  command.example("drop7 compare runs/depth/games.json --candidate deep --reference shallow");
  command.run([&options] { compare(options); });
}

const Subcommand kEntry("compare", "Read a contrast between arms from stored games", define);

}  // namespace
}  // namespace drop7
