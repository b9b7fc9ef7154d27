#include "train/jobs/survival_job.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/runtime/progress.h"
#include "base/text/text.h"
#include "train/training.h"

namespace drop7 {
namespace {

constexpr const char* kFitFile = "fit.json";

// An epoch is a whole number of steps. With these, it is a sixteenth too long at most.
void fit_batch_to(std::uint64_t rows, int& batch, const Training& training) {
  if (!training.fields().is_set("batch")) {
    batch =
        static_cast<int>(std::clamp<std::uint64_t>(std::bit_floor(rows / 16), kBatchSlices, batch));
  } else if (static_cast<std::uint64_t>(batch) >= rows + kBatchSlices) {
    training.refuse("batch", "one step would draw more rows than a whole epoch has");
  }
}

}  // namespace

void SurvivalJob::declare(Fields& fields) {
  TrainingJob::declare(fields);
  fields.option("--corpus", corpora, "A corpus (.d7c); may be repeated")
      .required()
      .at_resume(AtResume::kFree);
  fields.option("--share", shares, "Each corpus's share of the samples, in the same order", 0, 1e9)
      .default_text("its rows");
  fields.option("--epochs", survival.epochs, "Passes over the training rows", 1, 10'000);
  fields.option("--batch", survival.batch,
                "Rows in a step, a multiple of 128; fewer by default for a small corpus",
                kBatchSlices, kMostBatch);
  fields.option("--learning-rate", survival.learning_rate, "AdamW's rate at its peak", 0, 0.1);
  fields.option("--weight-decay", survival.weight_decay, "AdamW's decay", 0, 10);
}

std::string fit_line(const SurvivalFit& fit) {
  return fmt::format("{}, loss {:.4f}, correlation with log lifetime {}", counted(fit.rows, "row"),
                     fit.loss,
                     fit.correlation ? fmt::format("{:.4f}", *fit.correlation) : "undefined");
}

Node SurvivalResult::fit() const {
  Node root = Node::table(
      {{"format", "drop7-survival-fit"}, {"version", 1}, {"sha256", run.final_model.sha256}});
  Node& list = root.add("tests", Node::list());
  for (const auto& [corpus, fit] : tests) {
    Node horizons = Node::list();
    for (int i = 0; i < kHorizons; ++i) {
      const Calibration& at = fit.horizons[i];
      if (at.rows == 0) continue;
      horizons.push(Node::table({{"rises", i + 1},
                                 {"predicted", at.predicted},
                                 {"observed", at.observed},
                                 {"error", at.error}}));
    }
    list.push(Node::table({{"corpus", corpus},
                           {"rows", fit.rows},
                           {"loss", fit.loss},
                           {"correlation", fit.correlation},
                           {"calibration", horizons}}));
  }
  return root;
}

SurvivalResult train_survival(SurvivalJob job) {
  Training training(job, "survival network");
  const fs::path fit_file = job.out / kFitFile;
  if (!job.resume && fs::exists(fit_file))
    throw UserError(fit_file.string() + " already exists: choose another --out");
  if (job.survival.learning_rate == 0)
    training.refuse("learning-rate", "at 0 the run would learn nothing");
  if (job.corpora.size() == 1) training.refuse("share", "a lone corpus gives every sample");
  if (!job.shares.empty() && job.shares.size() != job.corpora.size())
    throw UserError("give one --share for each --corpus, or none");
  std::vector<Corpus> corpora;
  for (const fs::path& file : job.corpora) {
    corpora.push_back(load_corpus(file, job.threads));
    if (!job.shares.empty()) corpora.back().share = job.shares[corpora.size() - 1];
    job.stored_seeds.push_back(corpora.back().header.seeds);
  }
  fit_batch_to(training_rows(corpora), job.survival.batch, training);
  job.epoch_moves = planned_rows(corpora, job.survival);

  const auto name_of = [&](std::size_t index) { return job.corpora[index].filename().string(); };
  const auto on_epoch = [&](int epoch, const SurvivalNetwork& network) {
    for (std::size_t i = 0; i < corpora.size(); ++i) {
      note(fmt::format("Epoch {}, validation games of {}: {}", epoch, name_of(i),
                       fit_line(measure_fit(network, corpora[i].validation, job.threads))));
    }
  };
  SurvivalResult result{training.run([&] {
    auto learner = make_survival_learner(corpora, job.survival, training.start(), on_epoch);
    for (std::size_t i = 0; i < corpora.size(); ++i)
      note(name_of(i) + ": " + std::string(trim(corpora[i].audit.text())));
    return learner;
  })};
  if (!result.run.finished) return result;

  const SurvivalNetwork network =
      read_network<SurvivalNetwork>(result.run.final_model.file).network;
  for (std::size_t i = 0; i < corpora.size(); ++i)
    result.tests.emplace_back(name_of(i), measure_fit(network, corpora[i].test, job.threads));
  const ReservedName never_replaced(fit_file);
  if (!write_unless_different(fit_file, to_json(result.fit())))
    write_file(fit_file, to_json(result.fit()));
  return result;
}

}  // namespace drop7
