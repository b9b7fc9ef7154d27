#include "train/survival/learner.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/runtime/progress.h"
#include "base/text/text.h"
#include "drop7/error.h"
#include "drop7/random.h"
#include "train/network/batch_gradient.h"

namespace drop7 {
namespace {

constexpr std::size_t kPoolRows = (std::size_t{1} << 21) / kBatchLanes;

// One lane's endless, shuffled supply of one corpus's training rows. The lane takes every
// kBatchLanes-th game, in a new order on each pass, so that only a pool of rows is ever in memory.
class RowStream {
 public:
  RowStream(const std::vector<GameMoves>& games, std::size_t lane) {
    for (std::size_t i = lane % games.size(); i < games.size(); i += kBatchLanes) {
      games_.push_back(&games[i]);
    }
  }

  CorpusRow draw(Mulberry32& random) {
    // A pass's games all join the pool before the next pass's, so every row is seen once a pass.
    if (pool_.empty() && unplayed_ == 0) unplayed_ = games_.size();
    while (unplayed_ != 0 && pool_.size() < kPoolRows) {
      std::swap(games_[below(unplayed_, random.next())], games_[unplayed_ - 1]);
      append_rows(*games_[--unplayed_], pool_);
    }
    std::swap(pool_[below(pool_.size(), random.next())], pool_.back());
    const CorpusRow row = pool_.back();
    pool_.pop_back();
    return row;
  }

 private:
  std::vector<const GameMoves*> games_;
  std::size_t unplayed_ = 0;
  std::vector<CorpusRow> pool_;
};

// Draws from the corpora in their shares, and mirrors half of the rows.
class alignas(64) Mixer {
 public:
  Mixer(const std::vector<Corpus>& corpora, int lane) : random_(mix(lane + 1)) {
    for (const Corpus& corpus : corpora) {
      if (corpus.share == 0) continue;
      streams_.emplace_back(corpus.training, lane);
      ends_.push_back(corpus.share + (ends_.empty() ? 0 : ends_.back()));
    }
  }

  CorpusRow draw() {
    const double place = random_.next() * 0x1p-32 * ends_.back();
    CorpusRow row = streams_[std::ranges::upper_bound(ends_, place) - ends_.begin()].draw(random_);
    if (random_.next() >> 31 != 0) row.position = mirrored(row.position);
    return row;
  }

 private:
  Mulberry32 random_;
  std::vector<RowStream> streams_;
  std::vector<double> ends_;
};

// One cycle: smoothly up from a twenty-fifth of the peak over 30% of the run, then down to nothing.
double cycle(double progress) {
  const auto smooth = [](double x) { return x * x * (3 - 2 * x); };
  return progress < 0.3 ? 0.04 + 0.96 * smooth(progress / 0.3) : smooth((1 - progress) / 0.7);
}

std::uint64_t training_rows(const std::vector<Corpus>& corpora) {
  std::uint64_t rows = 0;
  for (const Corpus& corpus : corpora) {
    if (corpus.share == 0) continue;
    if (corpus.training.empty()) {
      throw UserError("the corpus of the seeds " + to_text(corpus.header.seeds) +
                      " has no training rows");
    }
    rows += corpus.audit.rows(Split::kTraining);
  }
  if (rows == 0) throw UserError("no corpus has both training rows and a share above 0");
  return rows;
}

void add_to_history(NetworkHistory& history, const std::vector<Corpus>& corpora,
                    const SurvivalSettings& settings) {
  history.recipe +=
      fmt::format("--epochs {} --batch {} --learning-rate {} --weight-decay {}", settings.epochs,
                  settings.batch, settings.learning_rate, settings.weight_decay);
  for (const Corpus& corpus : corpora) {
    history.seeds_read.push_back(corpus.header.seeds);
    history.recipe +=
        fmt::format("; share {} of {}, by {}", corpus.share, to_text(corpus.header.seeds),
                    join(split(corpus.header.recipe, "\n"), ", "));
  }
  history.recipe += '\n';
}

}  // namespace

void Corpus::add(const GameMoves& game) {
  const Split split = split_of(game.seed);
  const std::uint64_t before = audit.rows(split);
  audit.add(game);
  if (audit.rows(split) == before) return;
  if (split == Split::kTraining) training.push_back(game);
  if (split == Split::kValidation) validation.push_back(game);
  if (split == Split::kTest) test.push_back(game);
  share = static_cast<double>(audit.rows(Split::kTraining));
}

Corpus load_corpus(const std::filesystem::path& path) {
  Corpus corpus;
  corpus.header = read_corpus(path, [&](const GameMoves& game) { corpus.add(game); });
  return corpus;
}

NetworkFile train_survival(NetworkFile start, const std::vector<Corpus>& corpora,
                           const SurvivalSettings& settings, const OnEpoch& on_epoch) {
  BatchGradient gradient(start.network.shape(), settings.batch);
  const std::uint64_t epoch_steps = (training_rows(corpora) + settings.batch - 1) / settings.batch;
  const std::uint64_t steps = epoch_steps * settings.epochs;
  NetworkWeights weights(std::move(start.network));
  std::vector<Mixer> mixers;
  mixers.reserve(kBatchLanes);
  for (int lane = 0; lane < kBatchLanes; ++lane) mixers.emplace_back(corpora, lane);

  ProgressMeter meter("Training", steps, "batches");
  for (std::uint64_t step = 1; step <= steps; ++step) {
    const double progress = (static_cast<double>(step) - 0.5) / static_cast<double>(steps);
    const auto rate = static_cast<float>(settings.learning_rate * cycle(progress));
    const Rates rates{rate, rate, static_cast<float>(settings.weight_decay)};
    gradient.step(weights, rates, step, settings.threads, [&](int lane) {
      Activations activations;
      for (int i = 0; i < gradient.lane_size(); ++i) {
        const CorpusRow row = mixers[lane].draw();
        trace(*weights.network(), row.position, activations);
        gradient.add(lane, weights, activations, survival_loss_slopes(activations.outputs, row));
      }
    });
    meter.advance();
    if (on_epoch && step % epoch_steps == 0)
      on_epoch(static_cast<int>(step / epoch_steps), *weights.network());
  }
  start.history.moves += steps * settings.batch;
  add_to_history(start.history, corpora, settings);
  return {std::move(*weights.network()), std::move(start.history), {}, {}};
}

}  // namespace drop7
