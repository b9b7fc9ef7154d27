// The commands that study moves: those of some games, of one position, or of a suite.

#include <fmt/format.h>

#include <algorithm>

#include "analysis/answers.h"
#include "analysis/jobs/review_job.h"
#include "analysis/regret.h"
#include "analysis/suite_maker.h"
#include "base/text/text.h"
#include "tools/cli/command.h"
#include "tools/cli/launch.h"

namespace drop7::study_command {
namespace {

void define_review(Command& command) {
  auto& job = command.job<ReviewJob>();
  auto& format = command.state<std::string>();
  command.describe(
      "Values every move deeply, confirms the worst, and splits each game's result into mistakes "
      "and luck. CSV lists every move.");
  add_format_option(command, format, {"text", "json", "csv"});
  command.example("drop7 review --policy fair-d2s7 --seeds 0x01000000:8 --out review.html");
  command.example("drop7 review --run runs/depth --arm shallow");
  command.example("drop7 review --game game.json");
  command.run([&job, &format] {
    if (format == "csv" && job.out.empty()) {
      if (job.given.contains("worst"))
        throw UserError("CSV lists every move, so --worst needs another format, or --out");
      job.worst = 0;
    }
    const auto [player, review] = review_games(job);
    Node node = review_node(review);
    node.add("policy", player);
    print(format == "json"  ? to_json(node)
          : format == "csv" ? review_csv(review)
                            : player + ": " + review_text(review));
  });
}

const Subcommand kReview(Activity::kStudy, "review",
                         "Find the mistakes in games, and tell them from luck", define_review);

void define_rollout(Command& command) {
  auto& job = command.job<RolloutJob>();
  auto& format = command.state<std::string>();
  command.describe(
      "Plays each column, and then the policy, with the hidden numbers drawn afresh and the luck "
      "taken out. Columns that are clearly behind are dropped, except with --trials.");
  add_format_option(command, format, {"text", "json"});
  command.example(
      "drop7 rollout --board 0000000000000070000147000191146078899838888888888 --next 3 --rise 5 "
      "--policy best --horizon 5 --seconds 10");
  spread_job(command, job, run_rollout, [&format](const Rollout& rollout) {
    print(format == "json" ? to_json(rollout_node(rollout)) : rollout_text(rollout));
  });
}

const Subcommand kRollout(Activity::kStudy, "rollout",
                          "Value each column of a position by playing on", define_rollout);

void define_suite(Command& command) {
  auto& job = command.job<SuiteJob>();
  command.describe(
      "Samples positions from games, and has the judge value each column deeply. For `drop7 "
      "regret`.");
  command.example("drop7 suite --seeds 0x01000000:200 --out mine.csv");
  command.example(
      "drop7 suite --relabel --positions 1000 --judge-weights mine.d7n --out relabelled.csv");
  command.run([&job] {
    print(counted(make_suite(job).positions.size(), "model-labelled position") + " in " +
          job.out.string() + '\n');
  });
}

const Subcommand kSuite(Activity::kStudy, "suite", "Make a suite of model-labelled positions",
                        define_suite);

struct RegretOptions {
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

void score(const RegretOptions& options) {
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

void define_regret(Command& command) {
  auto& options = command.state<RegretOptions>();
  command.describe(
      "Regret is the points by which a policy's column trails the best, by a suite's labels. Games "
      "still decide.");
  add_policy_options(command, options.policy);
  add_versus_options(command, options.versus, "A second policy, compared position by position");
  add_suite_option(command, options.suite);
  command.option("--positions", options.positions, "Use only the first N positions", 1, UINT32_MAX)
      .default_text("all");
  add_threads_option(command, options.threads);
  add_format_option(command, options.format, {"text", "json", "csv"});
  add_ledger_option(command, options.ledger);
  command.example("drop7 regret --policy fair-d2s7");
  command.example("drop7 regret --policy 'best price=3' --versus 'best price=30' --positions 2000");
  command.run([&options] { score(options); });
}

const Subcommand kRegret(Activity::kStudy, "regret",
                         "Score a policy's moves on a suite of labelled positions", define_regret);

}  // namespace
}  // namespace drop7::study_command
