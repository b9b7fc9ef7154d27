#include <fmt/format.h>

#include <set>

#include "base/runtime/progress.h"
#include "base/text/text.h"
#include "play/block.h"
#include "screen/records/comparison.h"
#include "stats/summary.h"
#include "tools/cli/shared_options.h"

namespace drop7::compare_command {
namespace {

struct Options {
  ComparisonOptions comparison;
  BootstrapSettings bootstrap;
  std::string format;
};

std::set<std::size_t> arms_of(const ContrastPlan& plan, const std::vector<ArmGames>& arms) {
  std::set<std::size_t> indices;
  for (const std::string& name : plan.arms()) indices.insert(find_arm(arms, name));
  return indices;
}

void compare(const Options& options) {
  const ContrastPlan plan = options.comparison.plan();
  const std::vector<ArmGames> arms = read_artifacts(options.comparison.files);
  const NamedContrast result =
      compare_arms(arms, plan, options.comparison.scores(), options.bootstrap);
  std::string cautions;
  std::uint64_t censored = 0;
  bool biased = false;
  for (const std::size_t index : arms_of(plan, arms)) {
    const ArmGames& arm = arms[index];
    if (options.comparison.adjusted)
      cautions += fmt::format("{}: luck-adjusted scores, with beta {} ({})\n", arm.name,
                              arm.beta.value_or(0), to_text(arm.beta_rule));
    if (arm.games.size() > result.contrast.games) {
      const std::string caution =
          fmt::format("{}: only the first {} of its {} are read, since another arm has no more",
                      arm.name, result.contrast.games, counted(arm.games.size(), "game"));
      options.format == "json" ? note(caution) : void(cautions += caution + '\n');
    }
    const std::uint64_t count =
        totals_of(std::span(arm.games).first(result.contrast.games)).censored;
    if (count != 0)
      cautions += fmt::format("{}: {} censored at the move cap, so its mean is too low\n", arm.name,
                              counted(count, "game"));
    censored += count;
    biased = biased || arm.stopped_early;
  }

  if (biased)
    cautions +=
        "Biased: a sequential test stopped these games, so the bounds do not hold. Its own verdict "
        "does.\n";

  Node node = contrast_node(result.contrast, result.gate);
  node.add("scores", to_text(options.comparison.scores()));
  node.add("censored", censored);
  node.add("biased", biased);
  print(options.format == "json" ? to_json(node) : contrast_table({result}) + cautions);
}

void define(Command& command) {
  auto& options = command.state<Options>();
  options.comparison.add_to(command);
  command
      .custom("--bootstrap-seed", "As for NumPy's default_rng",
              [&options](const std::string& text) {
                require_unambiguous_seed(text);
                const std::optional<std::uint64_t> seed = parse_unsigned(text);
                if (!seed) throw UserError(in_quotes(text) + " is not a whole number of 64 bits");
                options.bootstrap.seed = *seed;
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
