// Checking this program: its speeds, and its answers.

#include <fmt/format.h>

#include "base/runtime/machine.h"
#include "checks/suite.h"
#include "search/model_file.h"
#include "search/registry.h"
#include "tools/cli/command.h"
#include "tools/commands/speeds.h"

namespace drop7::bench_command {
namespace {

struct Options {
  PolicySpec policy{"all"};
  std::optional<int> positions;
  Bench bench;
  std::string format;
  bool scaling = false;
};

void measure_all(Bench& bench, std::optional<int> positions) {
  bench.simulator();
  for (const char* leaf : {"fair", "value"}) bench.leaf(load_leaf({leaf}));
  for (const auto& [name, usual] : {std::pair{"fair-d3s7", 200},
                                    {"fair-d4s7", 10},
                                    {"value-direct", 2000},
                                    {"value-d2s7", 200},
                                    {"best", 50}})
    bench.policy({name}, positions.value_or(usual));
  bench.training();
  bench.leaderboard();
}

void show_speeds(Options options, bool one_policy) {
  Bench& bench = options.bench;
  if (one_policy) {
    bench.policy(options.policy, options.positions.value_or(100));
    if (policy_kind(options.policy.policy).shape) bench.leaf(load_leaf(options.policy));
  } else {
    measure_all(bench, options.positions);
  }
  if (options.format == "text")
    return print(table_text(bench.speeds) + '\n' + table_text(bench.leaf_counts));
  print(to_json(Node::table({{"program", version_text()},
                             {"threads", bench.threads},
                             {"speeds", table_node(bench.speeds)}})));
}

void show_scaling(const Options& options) {
  const Table table = options.bench.scaling();
  if (options.format == "text") return print(table_text(table));
  print(to_json(Node::table(
      {{"program", version_text()}, {"machine", machine_text()}, {"scaling", table_node(table)}})));
}

void define_bench(Command& command) {
  auto& options = command.state<Options>();
  command.describe(
      "Times the simulator, leaves, searches, training and leaderboard on fixed inputs, or one "
      "policy and its leaf. A change that keeps every signature has changed no move and no value.");
  const Option policy = add_policy_options(command, options.policy);
  const Option positions =
      command.option("--positions", options.positions, "Positions for each policy", 1, 100'000);
  command.option("--repeats", options.bench.repeats, "How many times to time each item", 1, 1000);
  command.flag("--scaling", options.scaling, "Measure how training and play speed up with threads")
      .excludes(policy)
      .excludes(positions);
  const Option threads = add_threads_option(command, options.bench.threads)
                             .default_text("1; with --scaling, the cores available");
  add_format_option(command, options.format, {"text", "json"});
  command.example("drop7 bench");
  command.example("drop7 bench --policy ntuple-d3s7 --weights runs/base/final.d7t --positions 200");
  command.example("drop7 bench --scaling");
  command.run([&options, policy, threads] {
    if (has_settings(options.policy) && !policy.given())
      throw UserError("a policy's settings need --policy");
    if (!threads.given() && !options.scaling) options.bench.threads = 1;
    options.scaling ? show_scaling(options) : show_speeds(options, policy.given());
  });
}

const Subcommand kBench(Activity::kCheck, "bench", "Measure speeds, with signatures of the answers",
                        define_bench);

void check(const fs::path& weights) {
  const Checks checks = weights.empty() ? all_checks() : checks_for_file(model_file(weights));
  int failed = 0;
  for (const Check& check : checks) {
    const CheckResult result = run_check(check);
    print(to_text(result) + "\n");
    failed += result.passed ? 0 : 1;
  }
  if (failed > 0) throw CommandFailed(fmt::format("{} of {} checks failed", failed, checks.size()));
}

void define_check(Command& command) {
  auto& weights = command.state<fs::path>();
  command.describe(
      "Compares the fast code with plain definitions, and checks what every policy must keep to. "
      "Prints a line for each check, and exits 1 if any fails.");
  command.option("--weights", weights, "Check this model or fair weights file").value_name("FILE");
  command.example("drop7 check");
  command.example("drop7 check --weights runs/base/final.d7t");
  command.run([&weights] { check(weights); });
}

const Subcommand kCheck(Activity::kCheck, "check", "Check the simulator, the searches and a model",
                        define_check);

}  // namespace
}  // namespace drop7::bench_command
