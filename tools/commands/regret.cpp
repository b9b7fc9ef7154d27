#include "analysis/regret.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/text.h"
#include "tools/cli/policy_options.h"
#include "tools/cli/shared_options.h"

namespace drop7::regret_command {
namespace {

struct Options {
  PolicySpec policy;
  PolicySpec versus;
  fs::path suite;
  std::optional<std::uint64_t> positions;
  int threads = 1;
  std::string format;
  fs::path ledger;
};

struct Scored {
  std::string name;
  Regrets regrets;
};

// Every row says why it is not evidence, since rows get filtered and joined.
std::string csv_of(const std::vector<Scored>& scored, const std::vector<std::string>& read_before) {
  std::string text = fmt::format("board,next,rise,column,regret{},not_evidence\n",
                                 scored.size() == 1 ? "" : ",versus_column,versus_regret");
  const std::string ending =
      ',' + csv_field(read_before.empty() ? "" : "NOT EVIDENCE: " + read_before.front()) + '\n';
  for (std::size_t i = 0; i < scored.front().regrets.losses.size(); ++i) {
    const Position& position = scored.front().regrets.losses[i].position;
    text += fmt::format("{},{},{}", to_text(position.board), position.next_disc,
                        position.moves_until_rise);
    for (const Scored& each : scored)
      text += fmt::format(",{},{}", each.regrets.columns[i], each.regrets.losses[i].points);
    text += ending;
  }
  return text;
}

Node figures_of(const Scored& scored) {
  const MeanAndError regret = mean_loss(scored.regrets.losses);
  Node node = Node::table({{"policy", scored.name},
                           {"positions", scored.regrets.losses.size()},
                           {"regret", regret.mean},
                           {"standard_error", regret.standard_error}});
  add_splits(node, split_losses(scored.regrets.losses));
  return node;
}

void score(const Options& options) {
  Suite suite = read_suite(options.suite);
  suite.positions.resize(std::min(suite.positions.size(), options.positions.value_or(SIZE_MAX)));
  std::vector policies = {make_policy(options.policy)};
  if (!options.versus.policy.empty()) policies.push_back(make_policy(options.versus));
  std::vector<Scored> scored;
  std::vector<std::string> read_before;
  for (const auto& policy : policies) {
    const PolicyInfo info = policy->info();
    for (const std::string& reason : suite_read_before(suite, info, options.ledger)) {
      if (std::ranges::count(read_before, reason) == 0) read_before.push_back(reason);
    }
    scored.push_back({info.name, regrets_of(*policy, suite.positions, options.threads, "Asking")});
  }
  if (options.format == "csv") return print(csv_of(scored, read_before));

  Node node = figures_of(scored.front());
  node.add("suite_sha256", suite.sha256);
  node.add("read_before", Node::list(read_before));
  std::string text = fmt::format("Points lost a move, on {} of {}\n",
                                 counted(suite.positions.size(), "position"), suite.name);
  for (const std::string& reason : read_before) text += "NOT EVIDENCE: " + reason + '\n';
  for (const Scored& each : scored)
    text += fmt::format("{}: {}\n", each.name, to_text(mean_loss(each.regrets.losses)));
  if (scored.size() == 2) {
    const std::vector<Loss> differences = regret_differences(scored[0].regrets, scored[1].regrets);
    const MeanAndError difference = mean_loss(differences);
    const auto better =
        std::ranges::count_if(differences, [](const Loss& loss) { return loss.points < 0; });
    const auto worse =
        std::ranges::count_if(differences, [](const Loss& loss) { return loss.points > 0; });
    node.add("versus", figures_of(scored[1]));
    node.add("difference", Node::table({{"mean", difference.mean},
                                        {"standard_error", difference.standard_error},
                                        {"better", better},
                                        {"worse", worse}}));
    text += fmt::format("The first less the second: {}; it is better in {} and worse in {}\n",
                        to_text(difference), counted(better, "position"), with_commas(worse));
  }
  for (const Scored& each : scored)
    text += (scored.size() == 2 ? '\n' + each.name : "") +
            splits_text(split_losses(each.regrets.losses));
  print(options.format == "json" ? to_json(node) : text);
}

void define(Command& command) {
  auto& options = command.state<Options>();
  command.describe(
      "Regret is the points by which a policy's column trails the best, by a suite's labels. Games "
      "still decide.");
  add_policy_options(command, options.policy);
  add_versus_options(command, options.versus, "A second policy, compared position by position");
  add_suite_option(command, options.suite);
  command.option("--positions", options.positions, "Use only the first so many", 1, UINT32_MAX)
      .default_text("all");
  add_threads_option(command, options.threads);
  add_format_option(command, options.format, {"text", "json", "csv"});
  add_ledger_option(command, options.ledger);
  command.example("drop7 regret --policy fair-d2s7");
  command.example("drop7 regret --policy 'best price=3' --versus 'best price=30' --positions 2000");
  command.run([&options] { score(options); });
}

const Subcommand kEntry(Activity::kStudy, "regret",
                        "Score a policy's moves on a suite of labelled positions", define);

}  // namespace
}  // namespace drop7::regret_command
