// What the ledger holds: finished screens, one by one or pooled, and the seeds that were read.

#include "screen/records/register.h"

#include <fmt/format.h>

#include "base/runtime/progress.h"
#include "base/text/text.h"
#include "play/ledger/ledger.h"
#include "screen/records/pool.h"
#include "screen/report.h"
#include "tools/cli/command.h"

namespace drop7::register_command {
namespace {

struct RegisterOptions {
  std::optional<std::int64_t> number;
  bool verify = false;
  std::string format;
  fs::path ledger;
  int threads = 1;
};

std::string recomputed_text(Register& runs, std::int64_t number, const RegisterOptions& options) {
  const RunFiles files = runs.files(number);
  try {
    const Run run = parse_run(files);
    const Result result = recompute(run, files, options.threads);
    return options.format == "json" ? to_json(result_node(run, result)) : screen_text(run, result);
  } catch (const UserError& fault) {
    throw CommandFailed(fmt::format("run {}: {}", number, fault.what()));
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
    Metric metric = Metric::kScore;
    Keys(nullptr, &contrast).optional("metric", metric);
    table.push_back({{"", "run", entry.number != 0 ? entry.number : Node(), decimals<0>},
                     {"", "opened", entry.time},
                     cell(entry.result, "seeds", "seeds"),
                     cell(entry.result, "fresh", "fresh"),
                     cell(contrast, "name", "contrast"),
                     metric == Metric::kScore ? cell(entry.result, "decide_by", "scores")
                                              : cell(contrast, "scores", "scores"),
                     cell(contrast, "games", "games"),
                     cell(contrast, "mean", "mean", difference_style(metric)),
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

void show(const RegisterOptions& options) {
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

void define_register(Command& command) {
  auto& options = command.state<RegisterOptions>();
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

const Subcommand kRegister(Activity::kKeep, "register", "List every screen and its verdicts",
                           define_register);

struct PoolOptions {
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

void print_pooled(const PoolOptions& options) {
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

void define_pool(Command& command) {
  auto& options = command.state<PoolOptions>();
  command.option("RUNS", options.runs, "Folders, or numbers in the register").required();
  command.option("--contrast", options.contrast,
                 "The contrast's name, if the first run has several");
  add_format_option(command, options.format, {"text", "json"});
  add_ledger_option(command, options.ledger);
  command.example("drop7 pool runs/depth runs/depth-again");
  command.run([&options] { print_pooled(options); });
}

const Subcommand kPool(Activity::kCompare, "pool", "Read one contrast over several runs' blocks",
                       define_pool);

struct SeedsOptions {
  std::optional<std::uint64_t> reserve;
  LeaseRequest request{"training", ""};
  std::optional<SeedRange> touching;
  fs::path ledger;
};

void seeds(SeedsOptions options) {
  Ledger ledger(options.ledger);
  if (options.reserve) {
    options.request.count = *options.reserve;
    return print(to_text(ledger.reserve(options.request).seeds) + '\n');
  }
  std::vector<std::vector<std::string>> rows = {
      {"lease", "seeds", "role", "state", "time", "purpose"}};
  for (const Lease& lease : ledger.leases()) {
    if (options.touching && !options.touching->overlaps(lease.seeds)) continue;
    rows.push_back({std::to_string(lease.id), to_text(lease.seeds), lease.role, lease.state,
                    lease.time, lease.purpose});
  }
  print(text_table(rows, "rlllll"));
}

void define_seeds(Command& command) {
  auto& options = command.state<SeedsOptions>();
  const Option reserve =
      command.option("--reserve", options.reserve,
                     "Set aside a fresh block this large, and print it", 1, UINT32_MAX);
  command
      .choice("--role", options.request.role,
              "What the reserved block is for. Only a block for a screen stays fresh",
              {"training", "validation", "tuning", "screen"})
      .needs(reserve);
  command.option("--purpose", options.request.purpose, "A note to keep with the reserved block")
      .needs(reserve);
  add_seeds_option(command, options.touching, "List only the leases that touch these")
      .excludes(reserve);
  add_ledger_option(command, options.ledger);
  command.example("drop7 seeds --seeds 0xa52f2580:512");
  command.example("drop7 seeds --reserve 1000000 --role training");
  command.run([&options] { seeds(options); });
}

const Subcommand kSeeds(Activity::kKeep, "seeds",
                        "Show who has read which seeds, or reserve a fresh block", define_seeds);

}  // namespace
}  // namespace drop7::register_command
