#include <fmt/format.h>

#include <algorithm>

#include "base/files/file.h"
#include "base/runtime/progress.h"
#include "base/text/document.h"
#include "base/text/text.h"
#include "tools/cli/train_options.h"
#include "train/survival/learner.h"

namespace drop7::train_survival_command {
namespace {

constexpr const char* kFitFile = "fit.json";

struct Options {
  std::vector<fs::path> corpora;
  std::vector<double> shares;
  SurvivalSettings settings;
  TrainOptions train;
};

std::vector<Corpus> load_corpora(const Options& options) {
  if (!options.shares.empty() && options.shares.size() != options.corpora.size()) {
    throw UserError("give one --share for each --corpus, or none");
  }
  std::vector<Corpus> corpora;
  for (const fs::path& file : options.corpora) {
    corpora.push_back(load_corpus(file, options.train.run.threads));
    if (!options.shares.empty()) corpora.back().share = options.shares[corpora.size() - 1];
  }
  return corpora;
}

std::string fit_line(const SurvivalFit& fit) {
  return fmt::format("{}, loss {:.4f}, correlation with log lifetime {}", counted(fit.rows, "row"),
                     fit.loss,
                     fit.correlation ? fmt::format("{:.4f}", *fit.correlation) : "undefined");
}

// Adds a corpus's test figures to both forms of the result.
void report_fit(const std::string& corpus, const SurvivalFit& fit, Node& tests, std::string& text) {
  Node horizons = Node::list();
  std::vector<std::vector<std::string>> table = {
      {"rises", "predicted", "survived", "calibration error"}};
  for (int i = 0; i < kHorizons; ++i) {
    const Calibration& at = fit.horizons[i];
    if (at.rows == 0) continue;
    horizons.push(Node::table({{"rises", i + 1},
                               {"predicted", at.predicted},
                               {"observed", at.observed},
                               {"error", at.error}}));
    table.push_back({std::to_string(i + 1), fmt::format("{:.3f}", at.predicted),
                     fmt::format("{:.3f}", at.observed), fmt::format("{:.3f}", at.error)});
  }
  tests.push(Node::table({{"corpus", corpus},
                          {"rows", fit.rows},
                          {"loss", fit.loss},
                          {"correlation", fit.correlation},
                          {"calibration", horizons}}));
  text += fmt::format("Test games of {}: {}\n{}", corpus, fit_line(fit), text_table(table, "rrrr"));
}

std::string corpus_name(const Options& options, std::size_t index) {
  return options.corpora[index].filename().string();
}

void report_tests(const Options& options, const std::vector<Corpus>& corpora,
                  const RunResult& run) {
  const SurvivalNetwork network = read_network<SurvivalNetwork>(run.final_model).network;
  Node result =
      Node::table({{"format", "drop7-survival-fit"}, {"version", 1}, {"sha256", run.final_sha256}});
  Node& tests = result.add("tests", Node::list());
  std::string text;
  for (std::size_t i = 0; i < corpora.size(); ++i) {
    report_fit(corpus_name(options, i),
               measure_fit(network, corpora[i].test, options.train.run.threads), tests, text);
  }
  const fs::path file = options.train.run.folder / kFitFile;
  if (!write_unless_different(file, to_json(result)))
    note(file.string() + " holds something else, and is left as it is");
  print(options.train.format == "json"
            ? to_json(result)
            : text + run.final_model.string() + "  " + run.final_sha256 + "\n");
}

void train(Options& options) {
  RunSettings& run = options.train.run;
  if (!run.resume && fs::exists(run.folder / kFitFile)) {
    throw UserError((run.folder / kFitFile).string() + " already exists: choose another --out");
  }
  if (options.settings.learning_rate == 0)
    options.train.refuse("learning-rate", "at 0 the run would learn nothing");
  if (options.corpora.size() == 1)
    options.train.refuse("share", "a lone corpus gives every sample");
  const std::vector<Corpus> corpora = load_corpora(options);
  run.subject = "survival network";
  run.moves = planned_rows(corpora, options.settings);
  run.seeds = std::ranges::max_element(corpora, {}, &Corpus::share)->header.seeds;
  run.allow_protected_seeds = true;  // the corpora's games are played already
  options.train.plays_seeds = false;

  const auto on_epoch = [&](int epoch, const SurvivalNetwork& network) {
    for (std::size_t i = 0; i < corpora.size(); ++i) {
      note(fmt::format("Epoch {}, validation games of {}: {}", epoch, corpus_name(options, i),
                       fit_line(measure_fit(network, corpora[i].validation, run.threads))));
    }
  };
  const auto make_learner = [&] {
    auto learner =
        make_survival_learner(corpora, options.settings, options.train.init_from, on_epoch);
    for (std::size_t i = 0; i < corpora.size(); ++i)
      note(corpus_name(options, i) + ": " + std::string(trim(corpora[i].audit.text())));
    return learner;
  };
  train_and_report(options.train, make_learner,
                   [&](const RunResult& result) { report_tests(options, corpora, result); });
}

void define(Command& command) {
  auto& options = command.state<Options>();
  SurvivalSettings& settings = options.settings;
  command.option("--corpus", options.corpora, "A corpus (.d7c); may be repeated").required();
  const auto take_share = [&options](const std::string& text) {
    const auto share = parse_real(text);
    if (!share || *share < 0 || *share > 1e9)
      throw UserError("--share must be from 0 to 1e9, not " + in_quotes(text));
    options.shares.push_back(*share);
  };
  command.custom("--share", "Each corpus's share of the samples, in the same order", take_share)
      .repeatable()
      .default_text("its rows");
  add_run_options(command, options.train);
  command.option("--epochs", settings.epochs, "Passes over the training rows", 1, 10'000);
  command.option("--batch", settings.batch, "Rows in a step, a multiple of 128", kBatchLanes,
                 kMostBatch);
  command.option("--learning-rate", settings.learning_rate, "AdamW's rate at its peak", 0.0, 0.1);
  command.option("--weight-decay", settings.weight_decay, "AdamW's decay", 0.0, 10.0);
  command.describe("Leaves final.d7n and fit.json in DIR. A row counts as a move.");
  command.example("drop7 train survival --corpus runs/fair.d7c --out runs/survival");
  command.example(
      "drop7 train survival --init-from runs/survival/final.d7n --corpus new.d7c --share 0.7 "
      "--corpus runs/fair.d7c --share 0.3 --out runs/tuned");
  run_trainer(command, options.train, [&options] { train(options); });
}

const Subcommand kEntry(Activity::kTrain, "train survival", "Fit a survival network to corpora",
                        define);

}  // namespace
}  // namespace drop7::train_survival_command
