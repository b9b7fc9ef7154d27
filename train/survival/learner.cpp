#include "train/survival/learner.h"

#include <fmt/format.h>

#include <cmath>

#include "base/runtime/parallel.h"
#include "base/text/text.h"
#include "drop7/exponential.h"
#include "search/survival/leaf.h"
#include "train/network/network_learner.h"

namespace drop7 {
namespace {

using SurvivalFile = NetworkFile<SurvivalNetwork>;

// One cycle: smoothly up from a twenty-fifth of the peak over 30% of the run, then down to nothing.
double cycle(double progress) {
  const auto smooth = [](double x) { return x * x * (3 - 2 * x); };
  return progress < 0.3 ? 0.04 + 0.96 * smooth(progress / 0.3) : smooth((1 - progress) / 0.7);
}

// In rises, and 0 where the game's end is not known.
double lifetime_error(const Outputs& outputs, const CorpusRow& row) {
  return row.censored
             ? 0
             : std::abs(exponential(outputs[kLifetimeOutput]) - 1 - row.moves_left) / kMovesPerRise;
}

class SurvivalLearner final : public NetworkLearner<SurvivalNetwork> {
 public:
  SurvivalLearner(const std::vector<Corpus>& corpora, const SurvivalSettings& settings,
                  SurvivalFile start, OnEpoch on_epoch)
      : NetworkLearner(std::move(start.history),
                       WeightsOf<SurvivalNetwork>(std::move(start.network))),
        corpora_(corpora),
        settings_(settings),
        on_epoch_(std::move(on_epoch)),
        last_step_(planned_rows(corpora, settings) / settings.batch),
        gradient_(weights_.layout(), settings.batch) {
    slices_.reserve(kBatchSlices);
    for (int slice = 0; slice < kBatchSlices; ++slice) slices_.push_back({{corpora, slice}});
  }

  void train(const Chunk& chunk) override {
    const std::uint64_t epoch_steps = last_step_ / settings_.epochs;
    if (!catch_up(chunk)) return;
    while (steps_ < last_step_ && steps_ * settings_.batch < chunk.until_moves &&
           !chunk.should_stop()) {
      step(chunk.threads);
      if (on_epoch_ && steps_ % epoch_steps == 0)
        on_epoch_(static_cast<int>(steps_ / epoch_steps), weights_.network());
    }
  }

  TrainingTotals totals() const override {
    TrainingTotals sum{.moves = steps_ * settings_.batch};
    for (const Slice& slice : slices_) sum.error += slice.error;
    return sum;
  }

  std::shared_ptr<const Leaf> leaf() const override {
    return make_survival_leaf(weights_.shared_network());
  }
  std::optional<double> learning_rate() const override {
    return settings_.learning_rate *
           cycle((static_cast<double>(steps_) - 0.5) / static_cast<double>(last_step_));
  }

  Node sources() const override {
    Node list = Node::list();
    for (const Corpus& corpus : corpora_) {
      list.push(Node::table({{"seeds", to_text(corpus.header.seeds)},
                             {"players", corpus.header.recipe},
                             {"rows", corpus.audit.rows(Split::kTraining)},
                             {"share", corpus.share}}));
    }
    return Node::table({{"corpus", list}});
  }

 private:
  struct Slice {
    Mixer rows;
    std::uint64_t drawn = 0;
    double error = 0;
  };

  // A checkpoint holds no shuffle buffer of rows: a resumed run draws again those that it has
  // learned, which is much quicker than learning them. False if it was stopped.
  bool catch_up(const Chunk& chunk) {
    const std::uint64_t due = steps_ * gradient_.slice_size();
    parallel_for(chunk.threads, kBatchSlices, [&](std::uint64_t index) {
      for (Slice& slice = slices_[index];
           slice.drawn < due && (slice.drawn % 1024 != 0 || !chunk.should_stop()); ++slice.drawn)
        slice.rows.draw();
    });
    return std::ranges::all_of(slices_, [&](const Slice& slice) { return slice.drawn == due; });
  }

  void step(int threads) {
    ++steps_;
    const auto rate = static_cast<float>(learning_rate().value_or(0));
    const Rates rates{rate, rate, static_cast<float>(settings_.weight_decay)};
    gradient_.gather(threads, {}, [&](int index) {
      Slice& slice = slices_[index];
      Activations activations;
      for (int i = 0; i < gradient_.slice_size(); ++i, ++slice.drawn) {
        const CorpusRow row = slice.rows.draw();
        trace_survival(weights_.network(), row.position, activations);
        slice.error += lifetime_error(activations.outputs, row);
        gradient_.add(index, weights_, activations, survival_loss_slopes(activations.outputs, row));
      }
    });
    gradient_.apply(weights_, rates, steps_, threads);
  }

  void add_run_to(NetworkHistory& history,
                  const std::vector<SeedRange>& /*validated_on*/) const override {
    history.recipe +=
        fmt::format("--epochs {} --batch {} --learning-rate {} --weight-decay {}", settings_.epochs,
                    settings_.batch, settings_.learning_rate, settings_.weight_decay);
    for (const Corpus& corpus : corpora_) {
      history.seeds_read.push_back(corpus.header.seeds);
      history.recipe +=
          fmt::format("; share {} of {}, by {}", corpus.share, to_text(corpus.header.seeds),
                      join(split(corpus.header.recipe, "\n"), ", "));
    }
    history.recipe += '\n';
  }

  const std::vector<Corpus>& corpora_;
  const SurvivalSettings settings_;
  const OnEpoch on_epoch_;
  const std::uint64_t last_step_;
  SurvivalGradient gradient_;
  std::vector<Slice> slices_;
};

}  // namespace

std::uint64_t planned_rows(const std::vector<Corpus>& corpora, const SurvivalSettings& settings) {
  return (training_rows(corpora) + settings.batch - 1) / settings.batch * settings.batch *
         settings.epochs;
}

std::unique_ptr<Learner> make_survival_learner(const std::vector<Corpus>& corpora,
                                               const SurvivalSettings& settings,
                                               const fs::path& init_from, OnEpoch on_epoch) {
  return std::make_unique<SurvivalLearner>(corpora, settings,
                                           init_from.empty()
                                               ? SurvivalFile{{}, initial_survival_network()}
                                               : read_network<SurvivalNetwork>(init_from),
                                           std::move(on_epoch));
}

}  // namespace drop7
