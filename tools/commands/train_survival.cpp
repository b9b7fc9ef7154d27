#include <fmt/format.h>

#include "base/files/file.h"
#include "base/files/sha256.h"
#include "base/runtime/progress.h"
#include "base/text/document.h"
#include "base/text/table.h"
#include "base/text/text.h"
#include "tools/cli/shared_options.h"
#include "train/network/batch_gradient.h"
#include "train/survival/learner.h"

namespace drop7 {
namespace {

struct Options {
  std::vector<std::filesystem::path> corpora;
  std::vector<double> shares;
  std::filesystem::path init_from;
  std::filesystem::path out;
  SurvivalSettings settings;
  std::string format;
};

std::vector<Corpus> load_corpora(const Options& options) {
  if (!options.shares.empty() && options.shares.size() != options.corpora.size()) {
    throw UserError("give one --share for each --corpus, or none");
  }
  std::vector<Corpus> corpora;
  for (const std::filesystem::path& file : options.corpora) {
    corpora.push_back(load_corpus(file));
    if (!options.shares.empty()) corpora.back().share = options.shares[corpora.size() - 1];
  }
  return corpora;
}

std::string fit_line(const SurvivalFit& fit) {
  return fmt::format("{} rows, loss {:.4f}, correlation with log lifetime {}",
                     with_commas(static_cast<double>(fit.rows)), fit.loss,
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

void train(const Options& options) {
  NetworkFile start = options.init_from.empty()
                          ? NetworkFile{initial_network(kSurvivalShape, 1), {}, {}, {}}
                          : read_network(options.init_from, NetworkKind::kSurvival);
  const std::vector<Corpus> corpora = load_corpora(options);
  const FolderLock lock(options.out);
  const std::filesystem::path model = options.out / "final.d7n";
  if (std::filesystem::exists(model)) throw UserError(model.string() + " already exists");
  const auto name = [&](std::size_t i) { return options.corpora[i].filename().string(); };
  for (std::size_t i = 0; i < corpora.size(); ++i)
    note(name(i) + ": " + std::string(trim(corpora[i].audit.text())));

  const int threads = options.settings.threads;
  const NetworkFile trained = train_survival(
      std::move(start), corpora, options.settings, [&](int epoch, const Network& network) {
        for (std::size_t i = 0; i < corpora.size(); ++i) {
          note(fmt::format("Epoch {}, validation games of {}: {}", epoch, name(i),
                           fit_line(measure_fit(network, corpora[i].validation, threads))));
        }
      });
  const std::string bytes = network_bytes(trained.network, trained.history);
  write_file(model, bytes);

  const std::string sha256 = sha256_of(bytes_of(bytes));
  Node result = Node::table({{"format", "drop7-survival-fit"}, {"version", 1}, {"sha256", sha256}});
  Node& tests = result.add("tests", Node::list());
  std::string text;
  for (std::size_t i = 0; i < corpora.size(); ++i) {
    report_fit(name(i), measure_fit(trained.network, corpora[i].test, threads), tests, text);
  }
  write_file(options.out / "fit.json", to_json(result));
  print(options.format == "json" ? to_json(result) : text + model.string() + "  " + sha256 + "\n");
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
  command.option("--init-from", options.init_from, "A survival network to fine-tune");
  command.option("--out", options.out, "The folder for final.d7n and fit.json")
      .required()
      .value_name("DIR");
  command.option("--epochs", settings.epochs, "Passes over the training rows", 1, 10'000);
  command.option("--batch", settings.batch, "Rows in a step, a multiple of 128", kBatchLanes,
                 kMostBatch);
  command.option("--learning-rate", settings.learning_rate, "AdamW's rate at its peak", 0.0, 0.1);
  command.option("--weight-decay", settings.weight_decay, "AdamW's decay", 0.0, 10.0);
  add_threads_option(command, settings.threads);
  add_format_option(command, options.format, {"text", "json"});
  command.example("drop7 train survival --corpus runs/fair.d7c --out runs/survival");
  command.example(
      "drop7 train survival --init-from runs/survival/final.d7n --corpus new.d7c --share 0.7 "
      "--corpus runs/fair.d7c --share 0.3 --out runs/tuned");
  command.run([&options] { train(options); });
}

const Subcommand kEntry("train survival", "Fit a survival network to corpora", define);

}  // namespace
}  // namespace drop7
