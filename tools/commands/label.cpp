#include <fmt/format.h>

#include "base/text/text.h"
#include "search/named/names.h"
#include "tools/cli/file_run.h"
#include "tools/cli/launch.h"
#include "tools/cli/policy_options.h"
#include "train/value/search_player.h"

namespace drop7::label_command {
namespace {

struct Options {
  LabelPlan plan{.policy = {std::string(kBest)}};
  BlockOptions block;
  fs::path out;
  bool overwrite = false;
  fs::path ledger;
};

void label(Options& options, const Cluster& cluster) {
  if (options.block.games && cluster.size() > 1)
    throw UserError("ranks need --seeds: `drop7 seeds --reserve N` gives fresh ones");
  options.plan.policy = as_teacher(options.plan.policy);
  FileRun run(cluster.is_leader() ? options.out : "", "labels", options.overwrite);
  options.plan.seeds = run.seeds(options.block, options.ledger, "training");
  const Labeller labeller = run.labeller(options.plan);
  if (!cluster.is_leader()) return labeller.follow(cluster);
  const fs::path partial = run.partial_labels(labeller);
  record_read(options.ledger, options.plan.seeds, "training", "labels");
  const LabelSummary file = labeller.write(partial, options.out, cluster);
  run.finish();
  print(fmt::format("{}: {} from the seeds {}, by {}\n", options.out.string(),
                    counted(file.labels, "label"), to_text(file.seeds()),
                    file.source.labeller.name));
}

void define(Command& command) {
  auto& options = command.state<Options>();
  command.describe(
      "The tree search plays the games, and every board that it expands is kept with its value and "
      "each next disc's luck, for `train value --labels`. Unless they are set, its optimism is "
      "1.5, and without --effort its price is 100. To end early, stop it and ask for fewer games.");
  options.block.add_to(command);
  add_tree_options(command, options.plan.policy).at(1).default_text("far less than quick");
  command.option("--out", options.out, "The new file of labels (.d7l)").required();
  add_overwrite_option(command, options.overwrite);
  add_move_cap_option(command, options.plan.move_cap);
  const Option threads = add_threads_option(command, options.plan.threads);
  add_ledger_option(command, options.ledger);
  add_protected_seeds_option(command, options.plan.allow_protected_seeds);
  command.example("drop7 label --games 1000 --out runs/first.d7l");
  command.example("drop7 label --seeds 0x44000000:1000 --weights runs/wide --out runs/second.d7l");
  command.runs_on_every_rank();
  command.run([&options, threads] {
    spread_games(options.plan.threads, threads.given(),
                 [&](const Cluster& cluster) { label(options, cluster); });
  });
}

const Subcommand kEntry(Activity::kTrain, "label",
                        "Store the tree search's values of boards, to learn from", define);

}  // namespace
}  // namespace drop7::label_command
