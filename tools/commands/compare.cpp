#include <fmt/format.h>

#include <set>

#include "base/runtime/progress.h"
#include "play/block.h"
#include "screen/records/design.h"
#include "tools/cli/shared_options.h"

namespace drop7::compare_command {
namespace {

struct Options {
  ComparisonOptions comparison;
  BootstrapSettings bootstrap;
  std::string format;
};

void compare(const Options& options) {
  const ContrastPlan plan = options.comparison.plan();
  const std::vector<ArmGames> arms = read_artifacts(options.comparison.files);
  const NamedContrast result =
      compare_arms(arms, plan, options.comparison.scores(), options.bootstrap);
  const std::size_t games = result.contrast.games;
  std::set<const ArmGames*> compared;
  for (const std::string& name : plan.arms()) compared.insert(&arm_named(arms, name));
  std::string cautions;
  std::uint64_t censored = 0;
  bool biased = false;
  for (const ArmGames* arm : compared) {
    if (options.comparison.adjusted)
      cautions += fmt::format("{}: luck-adjusted scores, with beta {} ({})\n", arm->name,
                              arm->beta.value_or(0), to_text(arm->beta_rule));
    if (arm->games.size() > games)
      note(fmt::format("{}: only the first {} of its {} are read, since another arm has no more",
                       arm->name, games, counted(arm->games.size(), "game")));
    const std::uint64_t count = totals_of(std::span(arm->games).first(games)).censored;
    if (count != 0)
      cautions += fmt::format("{}: {} censored at the move cap, so its mean is too low\n",
                              arm->name, counted(count, "game"));
    censored += count;
    biased |= arm->stopped_early;
  }
  if (biased)
    cautions +=
        "Biased: a sequential test stopped these games, so the bounds do not hold. Its own verdict "
        "does.\n";
  const Row row = contrast_row(result) + Row{{"censored", "", censored}, {"biased", "", biased}};
  print(options.format == "json" ? to_json(row_node(row)) : table_text({row}) + cautions);
}

void define(Command& command) {
  auto& options = command.state<Options>();
  options.comparison.add_to(command);
  command
      .custom("--bootstrap-seed", "As for NumPy's default_rng",
              [&options](const std::string& text) {
                options.bootstrap.seed = read_bootstrap_seed(text);
              })
      .value_name("SEED")
      .default_text("0xb0071eaf");
  command.option("--resamples", options.bootstrap.resamples, "Of the bootstrap", 100,
                 kMaxResamples);
  add_format_option(command, options.format, {"text", "json"});
  command.example("drop7 compare runs/depth/games.json --candidate deep --reference shallow");
  command.run([&options] { compare(options); });
}

const Subcommand kEntry(Activity::kCompare, "compare",
                        "Read a contrast between arms from stored games", define);

}  // namespace
}  // namespace drop7::compare_command
