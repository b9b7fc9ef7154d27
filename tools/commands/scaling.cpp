
#include <memory>

#include "base/runtime/host.h"
#include "base/runtime/progress.h"
#include "play/block.h"
#include "search/policies.h"
#include "stats/statistics.h"
#include "tools/commands/speeds.h"
#include "train/corpus/maker.h"
#include "train/survival/learner.h"
#include "train/tables/learner.h"
#include "train/value/learner.h"

namespace drop7 {
namespace {

// Does a second or two of work on so many threads, and returns how much that was.
using Work = std::function<double(int threads)>;

// Each call goes on from the one before, after a start that is not timed.
Work training(const std::shared_ptr<Learner>& learner, std::uint64_t start, std::uint64_t moves,
              int most_threads) {
  const auto train = [learner](int threads, std::uint64_t more) {
    const std::uint64_t before = learner->totals().moves;
    learner->train({before + more, UINT64_MAX, threads,
                    [stop = current_host().stop] { return stop.stop_requested(); },
                    [](auto) { return 0.0; }});
    return static_cast<double>(learner->totals().moves - before);
  };
  train(most_threads, start);
  return [train, moves](int threads) { return train(threads, moves * threads); };
}

// Two arms on the same seeds, so many times, with a barrier after each.
Work pairs_of_games(std::uint64_t games, int rounds) {
  return [=, policy = make_policy({"fair-d2s3"})](int threads) {
    for (int round = 0; round < rounds; ++round)
      play_arms({policy.get(), policy.get()}, {kSpentSeeds[round * games], games},
                {.threads = threads});
    return 1.0;
  };
}

CorpusPlan corpus_plan(int threads) {
  return {{{{"fair-d1s5"}, 0.15, 19}, {{"fair-d2s3"}, 0.08, 81}},
          {kSpentSeeds.start, 1024},
          kDefaultMoveCap,
          threads};
}

Scaling scaling_of(std::string name, const Work& work, const std::vector<int>& counts,
                   int repeats) {
  std::vector<std::vector<double>> speedups(counts.size());
  for (int repeat = 0; repeat < repeats; ++repeat) {
    double alone = 0;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      const Stopwatch stopwatch;
      const double amount = work(counts[i]);
      const double speed = amount / stopwatch.seconds();
      if (i == 0) alone = speed;
      speedups[i].push_back(speed / alone);
    }
    if (stop_requested()) throw Interrupted("interrupted in a benchmark");
  }
  Scaling scaling{std::move(name)};
  for (std::size_t i = 0; i < counts.size(); ++i)
    scaling.speedups.emplace_back(counts[i], quantile_of(speedups[i], 0.5));
  return scaling;
}

}  // namespace

void measure_scaling(int most_threads, int repeats,
                     const std::function<void(const Scaling&)>& report) {
  std::vector<int> counts;
  for (int threads = 1; threads < most_threads; threads *= 2) counts.push_back(threads);
  counts.push_back(most_threads);
  const auto measure = [&](const char* name, const Work& work) {
    report(scaling_of(name, work, counts, repeats));
  };

  measure("tables", training(std::make_shared<TableLearner>(
                                 TableTraining{.layout = "base", .seeds = kSpentSeeds}),
                             1'000'000, 100'000, most_threads));
  measure("value", training(std::make_shared<ValueLearner>(ValueSettings{.seeds = kSpentSeeds}),
                            100'000, 40'000, most_threads));

  std::vector<Corpus> corpora(1);
  MixedGames(corpus_plan(most_threads))
      .play(
          [&](const SavedGame& game, const PolicyInfo& /*player*/) { corpora.front().add(game); });
  measure("survival", training(make_survival_learner(corpora, {.epochs = 100'000}), 100'000,
                               400'000, most_threads));

  measure("SPSA, 64 games", pairs_of_games(64, 4));
  measure("SPSA, 256 games", pairs_of_games(256, 1));
  measure("1,024 games", [](int threads) {
    MixedGames(corpus_plan(threads))
        .play([](const SavedGame& /*game*/, const PolicyInfo& /*player*/) {});
    return 1.0;
  });
}

}  // namespace drop7
