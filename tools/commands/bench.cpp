#include <fmt/format.h>

#include "base/runtime/machine.h"
#include "base/runtime/progress.h"
#include "base/text/document.h"
#include "base/text/text.h"
#include "search/registry.h"
#include "tools/cli/command.h"
#include "tools/cli/policy_options.h"
#include "tools/cli/shared_options.h"
#include "tools/commands/speeds.h"

namespace drop7::bench_command {
namespace {

struct Options {
  PolicySpec policy{"all"};
  std::optional<int> positions;
  BenchSettings settings;
  std::string format;
  bool scaling = false;
};

using Report = std::function<void(const Speed&)>;

void measure_all(const Options& options, const Report& report) {
  report(simulator_speed(options.settings));
  for (const char* leaf : {"fair", "value"})
    report(leaf_speed(load_leaf({leaf}), options.settings));
  for (const auto& [name, positions] : {std::pair{"fair-d3s7", 200},
                                        {"fair-d4s7", 10},
                                        {"value-direct", 2000},
                                        {"value-d2s7", 200},
                                        {"best", 50}}) {
    report(policy_speed({name}, options.positions.value_or(positions), options.settings));
  }
  report(table_training_speed(options.settings));
  report(value_training_speed(options.settings));
  for (const Speed& speed : leaderboard_speeds(options.settings)) report(speed);
}

void measure_policy(const Options& options, const Report& report) {
  report(policy_speed(options.policy, options.positions.value_or(100), options.settings));
  if (policy_kind(options.policy.policy).shape) {
    report(leaf_speed(load_leaf(options.policy), options.settings));
  }
}

std::string speed_line(const Speed& speed) {
  const auto [scale, unit] = speed.median >= 1e-3   ? std::pair(1e3, "ms")
                             : speed.median >= 1e-6 ? std::pair(1e6, "µs")
                                                    : std::pair(1e9, "ns");
  return fmt::format("{:<16} {:>8.2f} {} a {:<8}  {:<20} {:>10}  {}\n", speed.name,
                     speed.median * scale, unit, speed.unit,
                     fmt::format("{:.2f} to {:.2f}", speed.least * scale, speed.most * scale),
                     with_commas(static_cast<double>(speed.count)),
                     speed.signature.empty() ? "-" : speed.signature);
}

std::string leaf_count_table(const std::vector<Speed>& speeds) {
  std::vector<std::vector<std::string>> rows = {
      {"per decision", "moves", "simulated", "leaves", "distinct", "valued"}};
  for (const Speed& speed : speeds) {
    if (!speed.leaf_counts) continue;
    const LeafCounts& counts = *speed.leaf_counts;
    rows.push_back({speed.name, with_commas(counts.moves), with_commas(counts.simulated),
                    with_commas(counts.leaves),
                    counts.distinct ? with_commas(*counts.distinct) : "-",
                    with_commas(counts.valued)});
  }
  return rows.size() == 1 ? "" : "\n" + text_table(rows, "lrrrrr");
}

Node speed_node(const Speed& speed) {
  Node node = Node::table({{"name", speed.name},
                           {"unit", speed.unit},
                           {"count", speed.count},
                           {"seconds", speed.median},
                           {"least_seconds", speed.least},
                           {"most_seconds", speed.most},
                           {"signature", speed.signature.empty() ? Node() : speed.signature}});
  if (const auto& counts = speed.leaf_counts) {
    node.add("per_decision", Node::table({{"moves", counts->moves},
                                          {"simulated", counts->simulated},
                                          {"leaves", counts->leaves},
                                          {"distinct", counts->distinct},
                                          {"valued", counts->valued}}));
  }
  return node;
}

void bench(const Options& options, bool one_policy) {
  std::vector<Speed> speeds;
  const Report report = [&](const Speed& speed) {
    if (options.format == "text") {
      if (speeds.empty()) {
        print(fmt::format("{:<16} {:>8}{:<14}  {:<20} {:>10}  signature\n", "", "median", "",
                          "range", "count"));
      }
      print(speed_line(speed));
    }
    speeds.push_back(speed);
  };
  one_policy ? measure_policy(options, report) : measure_all(options, report);
  if (options.format == "text") return print(leaf_count_table(speeds));
  Node node = Node::table({{"program", version_text()}, {"threads", options.settings.threads}});
  Node& list = node.add("speeds", Node::list());
  for (const Speed& speed : speeds) list.push(speed_node(speed));
  print(to_json(node));
}

void bench_scaling(const Options& options, int threads) {
  Node node = Node::table({{"program", version_text()}, {"machine", machine_text()}});
  Node& list = node.add("scaling", Node::list());
  std::vector<std::vector<std::string>> rows;

  measure_scaling(threads, options.settings.repeats, [&](const Scaling& work) {
    note("Measured: " + work.name);
    std::vector<std::string> heading = {"threads"};
    std::vector<std::string> row = {work.name};
    Node& speedups = list.push(Node::table({{"name", work.name}})).add("speedups", Node::table());
    for (const auto& [count, speedup] : work.speedups) {
      speedups.add(std::to_string(count), speedup);
      heading.push_back(std::to_string(count));
      row.push_back(fmt::format("{:.2f}", speedup));
    }

    if (rows.empty()) rows.push_back(heading);
    rows.push_back(row);
  });
  print(options.format == "json"
            ? to_json(node)
            : text_table(rows, "l" + std::string(rows.front().size() - 1, 'r')));
}

void define(Command& command) {
  auto& options = command.state<Options>();
  command.describe(
      "Times the simulator, leaves, searches, training and leaderboard on fixed inputs, or one "
      "policy and its "
      "leaf. A change that keeps every signature has changed no move and no value.");
  const Option policy = add_policy_options(command, options.policy);
  const Option positions =
      command.option("--positions", options.positions, "Positions for each policy", 1, 100'000);
  command.option("--repeats", options.settings.repeats, "Timings of each", 1, 1000);
  command.flag("--scaling", options.scaling, "Measure how training and play speed up with threads")
      .excludes(policy)
      .excludes(positions);
  const Option threads = add_threads_option(command, options.settings.threads)
                             .default_text("1; with --scaling, the cores available");
  options.settings.threads = 1;
  add_format_option(command, options.format, {"text", "json"});
  command.example("drop7 bench");
  command.example("drop7 bench --policy ntuple-d3s7 --weights runs/base/final.d7t --positions 200");
  command.example("drop7 bench --scaling");
  command.run([&options, policy, threads] {
    if (has_settings(options.policy) && !policy.given()) {
      throw UserError("a policy's settings need --policy");
    }
    if (options.scaling)
      return bench_scaling(options, threads.given() ? options.settings.threads : default_threads());
    bench(options, policy.given());
  });
}

const Subcommand kEntry(Activity::kCheck, "bench", "Measure speeds, with signatures of the answers",
                        define);

}  // namespace
}  // namespace drop7::bench_command
