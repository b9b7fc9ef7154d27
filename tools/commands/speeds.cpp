#include "tools/commands/speeds.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "analysis/leaderboard/leaderboard.h"
#include "base/files/file.h"
#include "base/runtime/host.h"
#include "base/runtime/progress.h"
#include "checks/check.h"
#include "play/block.h"
#include "search/fair/leaf.h"
#include "search/registry.h"
#include "search/wrapped_leaf.h"
#include "stats/statistics.h"
#include "train/corpus/maker.h"
#include "train/survival/learner.h"
#include "train/tables/learner.h"
#include "train/value/learner.h"

namespace drop7 {
namespace {

// Of the numbers that a benchmark computes. Work that does not repeat exactly adds none.
class Signature {
 public:
  void add(double number) {
    bits_ = (std::rotl(bits_, 23) ^ std::bit_cast<std::uint64_t>(number)) * 0x100000001b3;
  }
  Node node() const { return bits_ == kStart ? Node() : fmt::format("{:016x}", bits_); }

 private:
  static constexpr std::uint64_t kStart = 0xcbf29ce484222325;
  std::uint64_t bits_ = kStart;
};

std::string short_time(double seconds) {
  if (seconds >= 1e-3) return fmt::format("{:.2f} ms", seconds * 1e3);
  return seconds >= 1e-6 ? fmt::format("{:.2f} µs", seconds * 1e6)
                         : fmt::format("{:.2f} ns", seconds * 1e9);
}

// `work` returns how many units it did.
void measure(Bench& bench, const std::string& name, const char* unit,
             const std::function<std::uint64_t(Signature&)>& work) {
  note("Timing " + name);
  std::vector<double> seconds;
  std::uint64_t count = 0;
  Signature signature;
  while (std::ssize(seconds) < bench.repeats) {
    if (stop_requested()) throw Interrupted("interrupted in a benchmark");
    const Stopwatch stopwatch;
    count = work(signature = {});
    seconds.push_back(stopwatch.seconds() / static_cast<double>(count));
  }
  bench.speeds.push_back({{"name", "what", name},
                          {"unit", "for one", unit},
                          {"count", "count", count},
                          {"seconds", "median", quantile_of(seconds, 0.5), short_time},
                          {"least_seconds", "least", std::ranges::min(seconds), short_time},
                          {"most_seconds", "most", std::ranges::max(seconds), short_time},
                          {"signature", "signature", signature.node()},
                          {"per_decision", "", Node()}});
}

// Keeps the boards that a search asks the fair leaf about. For one thread.
struct RecordingLeaf final : WrappedLeaf {
  RecordingLeaf() : WrappedLeaf(make_fair_leaf()) {}

  void evaluate_discs(std::span<const Position> batch, std::span<const DiscSet> discs,
                      std::span<DiscValues> values) const override {
    inner->evaluate_discs(batch, discs, values);
    if (is_full()) return;
    positions.insert(positions.end(), batch.begin(), batch.end());
    wanted.insert(wanted.end(), discs.begin(), discs.end());
  }

  bool is_full() const { return positions.size() > 4'000'000; }

  mutable std::vector<Position> positions;
  mutable std::vector<DiscSet> wanted;
};

std::size_t count_distinct(std::vector<Position>& positions) {
  std::ranges::sort(positions, {}, [](const Position& position) { return position.board.planes; });
  return std::unique(positions.begin(), positions.end()) - positions.begin();
}

// The tree does not depend on the leaf, so the cheapest will do.
Row count_leaves(const SearchShape& shape, const std::vector<Position>& positions) {
  SearchCounts counts;
  std::uint64_t distinct = 0;
  bool too_many = false;
  for (const Position& position : positions) {
    const RecordingLeaf recorder;
    reference_search(too_many ? *recorder.inner : recorder, shape, 1, position, kEveryColumn,
                     counts);
    too_many = too_many || recorder.is_full();
    if (!too_many) distinct += count_distinct(recorder.positions);
  }
  const auto mean = [&](std::uint64_t total) {
    return static_cast<double>(total) / static_cast<double>(positions.size());
  };
  return {{"moves", "moves", mean(counts.moves)},
          {"simulated", "simulated", mean(counts.simulated)},
          {"leaves", "leaves", mean(counts.leaves)},
          {"distinct", "distinct", too_many ? Node() : mean(distinct)},
          {"valued", "valued", mean(counts.valued)}};
}

std::vector<Position> bench_positions(std::size_t count) {
  return positions_met("fair-d2s5", kSpentSeeds.start, count, 7);
}

// Trains on for so many moves, and returns how many it made.
std::uint64_t train_on(Learner& learner, std::uint64_t moves, int threads) {
  const std::uint64_t before = learner.totals().moves;
  const auto should_stop = [stop = current_host().stop] { return stop.stop_requested(); };
  learner.train({before + moves, UINT64_MAX, threads, should_stop, [](auto) { return 0.0; }});
  return learner.totals().moves - before;
}

std::shared_ptr<Learner> table_learner() {
  return std::make_shared<TableLearner>(TableTraining{.layout = "base", .seeds = kSpentSeeds});
}

std::shared_ptr<Learner> value_learner() {
  return std::make_shared<ValueLearner>(ValueSettings{.seeds = kSpentSeeds});
}

Corpus played_corpus(int threads) {
  KeptRun unkept;
  Corpus corpus;
  MixedGames({{{"fair-d1s5"}, 0.15, 19}, {{"fair-d2s3"}, 0.08, 81}}, {}, unkept)
      .play({kSpentSeeds.start, 1024}, threads, unkept,
            [&](const SavedGame& game) { corpus.add(game); });
  return corpus;
}

// `work` does a second or two of work on so many threads, and returns how much that was. Each
// figure is the median of the repeats.
Row speedups(const Bench& bench, const std::string& name,
             const std::function<double(int threads)>& work) {
  note("Timing " + name);
  std::map<int, std::vector<double>> ratios = {{bench.threads, {}}};
  for (int threads = 1; threads < bench.threads; threads *= 2) ratios[threads] = {};
  for (int repeat = 0; repeat < bench.repeats; ++repeat) {
    double alone = 0;
    for (auto& [threads, measured] : ratios) {
      const Stopwatch stopwatch;
      const double amount = work(threads);
      const double speed = amount / stopwatch.seconds();
      if (threads == 1) alone = speed;
      measured.push_back(speed / alone);
    }
    if (stop_requested()) throw Interrupted("interrupted in a benchmark");
  }
  Row row = {{"name", "threads", name}, {"speedups", "", Node::table()}};
  for (const auto& [threads, measured] : ratios) {
    row.emplace_back("", std::to_string(threads), quantile_of(measured, 0.5), decimals<2>);
    row[1].value.add(row.back().heading, row.back().value);
  }
  return row;
}

}  // namespace

void Bench::leaderboard() {
  constexpr int kImports = 8;
  std::string name = (fs::temp_directory_path() / "drop7-bench-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr) throw_file_error("make", name);
  const fs::path folder = name;
  const std::unique_ptr<const fs::path, void (*)(const fs::path*)> cleaner(
      &folder, [](const fs::path* path) {
        std::error_code ignored;
        fs::remove_all(*path, ignored);
      });
  const fs::path db = folder / "leaderboard.sqlite";
  Leaderboard(db, Leaderboard::kMake).database().query(R"(
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)
    INSERT INTO entries SELECT NULL, 'gauntlet-01', 'player ' || i, 'person', '', '', 0, '',
      hex(zeroblob(50)), i * 7919 % 1000003, '', '{}', 0, '', 0 FROM n)");
  const auto file_of = [&](int game) { return folder / fmt::format("{}.json", game); };
  const auto policy = make_policy({"value-direct"});
  for (int game = 0; game < kImports * repeats; ++game) {
    // Each opens in its own way, so that none is there already.
    SavedGame saved{{.round = gauntlets().front()}, {"bench"}};
    for (int digits = game, move = 0; move < 5; ++move, digits /= kColumns)
      saved.add(digits % kColumns);
    if (!play_on(saved, *policy, {})) throw Interrupted("interrupted in a benchmark");
    write_saved_game(file_of(game), saved);
  }
  int next = 0;
  measure(*this, "import", "game", [&](Signature& /*signature*/) {
    for (int i = 0; i < kImports; ++i)
      Leaderboard(db, Leaderboard::kMake).add({entry_of(read_saved_game(file_of(next++)))});
    return kImports;
  });
  measure(*this, "top hundred", "listing", [&](Signature& /*signature*/) {
    to_json(ranking_node(Leaderboard(db, Leaderboard::kMake).ranking("gauntlet-01", 100)));
    return 1;
  });
}

void Bench::simulator() {
  const std::vector<Position> positions = bench_positions(2000);
  measure(*this, "simulator", "move", [&](Signature& signature) {
    std::uint64_t moves = 0;
    Mulberry32 reveals(0);
    for (int round = 0; round < 10 * kDiscs; ++round) {
      for (const Position& position : positions) {
        for (int column = 0; column < kColumns; ++column) {
          if (!position.board.is_open(column)) continue;
          Position after = position;
          after.next_disc = static_cast<std::uint8_t>(1 + round % kDiscs);
          const MoveResult move = play_move(after, column, reveals);
          const auto& planes = after.board.planes;
          signature.add(move.points + static_cast<double>((planes[0] + 3 * planes[1] +
                                                           5 * planes[2] + 7 * planes[3]) %
                                                          1'000'003));
          ++moves;
        }
      }
    }
    return moves;
  });
}

void Bench::leaf(const LoadedLeaf& loaded) {
  const RecordingLeaf recorder;
  SearchCounts counts;
  for (const Position& position : bench_positions(24)) {
    reference_search(recorder, {3, kDefaultStrata}, 1, position, kEveryColumn, counts);
  }
  const std::span<const Position> positions = recorder.positions;
  std::vector<DiscValues> values(4096);
  measure(*this, loaded.info.name + " leaf", "board", [&](Signature& signature) {
    for (std::size_t first = 0; first < positions.size(); first += values.size()) {
      const std::size_t count = std::min(values.size(), positions.size() - first);
      const auto wanted = std::span(recorder.wanted).subspan(first, count);
      loaded.leaf->evaluate_discs(positions.subspan(first, count), wanted,
                                  std::span(values).first(count));
      for (std::size_t i = 0; i < count; ++i) signature.add(values[i][std::countr_zero(wanted[i])]);
    }
    return positions.size();
  });
}

void Bench::policy(PolicySpec spec, std::size_t positions) {
  spec.search_threads = threads;
  const auto player = make_policy(spec);
  const PolicyInfo info = player->info();
  const std::vector<Position> asked = bench_positions(positions);
  measure(*this, info.name, "decision", [&](Signature& signature) {
    for (const Position& position : asked) {
      const Decision decision = player->decide(position);
      if (!info.repeatable) continue;
      signature.add(decision.column);
      for (const std::optional<double>& value : decision.values) signature.add(value.value_or(0));
    }
    return positions;
  });
  if (const auto shape = policy_kind(spec.policy).shape) {
    const Row counts = count_leaves(*shape, asked);
    leaf_counts.push_back(Row{{"", "per decision", info.name}} + counts);
    speeds.back().back().value = row_node(counts);
  }
}

// Each repeat carries on from the one before, after a start that is not timed.
void Bench::training() {
  const auto measure_learner = [&](const char* name, const std::shared_ptr<Learner>& learner,
                                   std::uint64_t moves) {
    train_on(*learner, moves * threads, threads);
    const double value = learner->leaf()->value_of(opening_position());
    measure(*this, name, "move", [&](Signature& signature) {
      if (threads == 1) signature.add(value);
      return train_on(*learner, moves * threads, threads);
    });
  };
  measure_learner("table training", table_learner(), 50'000);
  measure_learner("value training", value_learner(), ValueSettings().pool);
}

Table Bench::scaling() const {
  const auto of_training = [&](const char* name, const std::shared_ptr<Learner>& learner,
                               std::uint64_t start, std::uint64_t moves) {
    train_on(*learner, start, threads);
    return speedups(*this, name,
                    [&](int count) { return train_on(*learner, moves * count, count); });
  };
  Table table = {of_training("tables", table_learner(), 1'000'000, 100'000)};
  table.push_back(of_training("value", value_learner(), 100'000, 40'000));
  const std::vector corpora = {played_corpus(threads)};
  table.push_back(of_training("survival", make_survival_learner(corpora, {.epochs = 100'000}),
                              100'000, 400'000));

  // Two arms on the same seeds, with a barrier after each so many games.
  const auto fair = make_policy({"fair-d2s3"});
  for (const std::uint64_t games : {64, 256}) {
    table.push_back(speedups(*this, fmt::format("SPSA, {} games", games), [&](int count) {
      for (std::uint64_t first = 0; first < 256; first += games)
        play_arms({fair.get(), fair.get()}, {kSpentSeeds[first], games}, {.threads = count});
      return 1;
    }));
  }
  table.push_back(speedups(*this, "1,024 games",
                           [](int count) { return played_corpus(count).training.size(); }));
  return table;
}

}  // namespace drop7
