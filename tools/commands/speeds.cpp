#include "tools/commands/speeds.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "analysis/leaderboard/listing.h"
#include "base/files/file.h"
#include "base/runtime/host.h"
#include "base/runtime/progress.h"
#include "drop7/seeded_game.h"
#include "search/fair/leaf.h"
#include "search/registry.h"
#include "train/tables/learner.h"
#include "train/value/learner.h"

namespace drop7 {
namespace {

class Signature {
 public:
  void add(double number) {
    bits_ = (std::rotl(bits_, 23) ^ std::bit_cast<std::uint64_t>(number)) * 0x100000001b3;
  }
  std::string text() const { return fmt::format("{:016x}", bits_); }

 private:
  std::uint64_t bits_ = 0xcbf29ce484222325;
};

// `work` returns how many units it did.
Speed timed(std::string name, std::string unit, int repeats,
            const std::function<std::uint64_t(Signature&)>& work) {
  Speed speed{std::move(name), std::move(unit)};
  std::vector<double> seconds;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    if (stop_requested()) throw Interrupted("interrupted in a benchmark");
    Signature signature;
    const Stopwatch stopwatch;
    speed.count = work(signature);
    seconds.push_back(stopwatch.seconds() / static_cast<double>(speed.count));
    speed.signature = signature.text();
  }
  std::ranges::sort(seconds);
  speed.median = (seconds[(repeats - 1) / 2] + seconds[repeats / 2]) / 2;
  speed.least = seconds.front();
  speed.most = seconds.back();
  return speed;
}

// Keeps the boards that a search asks about. For one thread.
class RecordingLeaf final : public Leaf {
 public:
  explicit RecordingLeaf(const Leaf& leaf) : leaf_(leaf) {}

  void evaluate(std::span<const Position> batch, std::span<double> values) const override {
    leaf_.evaluate(batch, values);
  }
  void evaluate_discs(std::span<const Position> batch, std::span<const DiscSet> discs,
                      std::span<DiscValues> values) const override {
    leaf_.evaluate_discs(batch, discs, values);
    if (is_full()) return;
    positions.insert(positions.end(), batch.begin(), batch.end());
    wanted.insert(wanted.end(), discs.begin(), discs.end());
  }
  bool reads_next_disc() const override { return leaf_.reads_next_disc(); }

  bool is_full() const { return positions.size() > 4'000'000; }

  mutable std::vector<Position> positions;
  mutable std::vector<DiscSet> wanted;

 private:
  const Leaf& leaf_;
};

std::size_t count_distinct(std::vector<Position>& positions) {
  std::ranges::sort(positions, {}, [](const Position& position) { return position.board.planes; });
  return std::unique(positions.begin(), positions.end()) - positions.begin();
}

// The tree does not depend on the leaf, so the cheapest will do.
LeafCounts count_leaves(const SearchShape& shape, const std::vector<Position>& positions) {
  const auto fair = make_fair_leaf();
  SearchCounts counts;
  std::uint64_t distinct = 0;
  bool too_many = false;
  for (const Position& position : positions) {
    const RecordingLeaf recorder(*fair);
    reference_search(too_many ? *fair : recorder, shape, 1, position, kEveryColumn, counts);
    too_many = too_many || recorder.is_full();
    if (!too_many) distinct += count_distinct(recorder.positions);
  }
  const auto mean = [&](std::uint64_t total) {
    return static_cast<double>(total) / static_cast<double>(positions.size());
  };
  return {mean(counts.moves), mean(counts.simulated), mean(counts.leaves),
          too_many ? std::nullopt : std::optional(mean(distinct)), mean(counts.valued)};
}

// Each repeat carries on from the one before, after a start that is not timed.
Speed training_speed(std::string name, Learner& learner, std::uint64_t moves,
                     const BenchSettings& settings) {
  Chunk chunk{0, UINT64_MAX, settings.threads, [] { return false; }, [](auto) { return 0.0; }};
  const auto train = [&](Signature& /*signature*/) {
    const std::uint64_t before = learner.totals().moves;
    chunk.until_moves = before + moves * settings.threads;
    learner.train(chunk);
    return learner.totals().moves - before;
  };
  Signature signature;
  train(signature);
  signature.add(learner.leaf()->value_of(opening_position()));
  Speed speed = timed(std::move(name), "move", settings.repeats, train);
  speed.signature = settings.threads == 1 ? signature.text() : "";
  return speed;
}

}  // namespace

std::vector<Position> bench_positions(std::size_t count) {
  const auto player = make_policy({"fair-d2s5"});
  std::vector<Position> positions;
  for (std::uint64_t index = 0, met = 0; positions.size() < count; ++index) {
    for (SeededGame game(kSpentSeeds[index]); !game.position().is_finished();) {
      if (++met % 7 == 0) positions.push_back(game.position());
      game.play(player->decide(game.position()).column);
    }
  }
  positions.resize(count);
  return positions;
}

std::vector<Speed> leaderboard_speeds(const BenchSettings& settings) {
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
  for (int game = 0; game < kImports * settings.repeats; ++game) {
    // Each opens in its own way, so that none is there already.
    SavedGame saved{{.round = gauntlets().front()}, {"bench"}};
    for (int digits = game, move = 0; move < 5; ++move, digits /= kColumns)
      saved.add(digits % kColumns);
    if (!play_on(saved, *policy, {})) throw Interrupted("interrupted in a benchmark");
    write_saved_game(file_of(game), saved);
  }
  int next = 0;
  std::vector speeds = {
      timed("import", "game", settings.repeats,
            [&](Signature& /*signature*/) {
              for (int i = 0; i < kImports; ++i) {
                const SavedGame game = read_saved_game(file_of(next++));
                Leaderboard(db, Leaderboard::kMake).add({entry_of(game)});
              }
              return kImports;
            }),
      timed("top hundred", "listing", settings.repeats, [&](Signature& /*signature*/) {
        Leaderboard board(db, Leaderboard::kMake);
        to_json(ranking_node(board.ranking("gauntlet-01", 100)));
        return 1;
      })};
  for (Speed& speed : speeds) speed.signature.clear();
  return speeds;
}

Speed simulator_speed(const BenchSettings& settings) {
  const std::vector<Position> positions = bench_positions(2000);
  return timed("simulator", "move", settings.repeats, [&](Signature& signature) {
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

Speed leaf_speed(const LoadedLeaf& leaf, const BenchSettings& settings) {
  const auto fair = make_fair_leaf();
  const RecordingLeaf recorder(*fair);
  SearchCounts counts;
  for (const Position& position : bench_positions(24)) {
    reference_search(recorder, {3, kDefaultStrata}, 1, position, kEveryColumn, counts);
  }
  const std::span<const Position> positions = recorder.positions;
  std::vector<DiscValues> values(4096);
  return timed(leaf.info.name + " leaf", "board", settings.repeats, [&](Signature& signature) {
    for (std::size_t first = 0; first < positions.size(); first += values.size()) {
      const std::size_t count = std::min(values.size(), positions.size() - first);
      const auto wanted = std::span(recorder.wanted).subspan(first, count);
      leaf.leaf->evaluate_discs(positions.subspan(first, count), wanted,
                                std::span(values).first(count));
      for (std::size_t i = 0; i < count; ++i) signature.add(values[i][std::countr_zero(wanted[i])]);
    }
    return positions.size();
  });
}

Speed policy_speed(PolicySpec spec, std::size_t count, const BenchSettings& settings) {
  spec.search_threads = settings.threads;
  const auto policy = make_policy(spec);
  const std::vector<Position> positions = bench_positions(count);
  Speed speed = timed(policy->info().name, "decision", settings.repeats, [&](Signature& signature) {
    for (const Position& position : positions) {
      const Decision decision = policy->decide(position);
      signature.add(decision.column);
      for (const std::optional<double>& value : decision.values) signature.add(value.value_or(0));
    }
    return positions.size();
  });
  if (!policy->info().repeatable) speed.signature.clear();
  if (const auto shape = policy_kind(spec.policy).shape) {
    speed.leaf_counts = count_leaves(*shape, positions);
  }
  return speed;
}

Speed table_training_speed(const BenchSettings& settings) {
  TableLearner learner({.layout = "base", .seeds = kSpentSeeds});
  return training_speed("table training", learner, 50'000, settings);
}

Speed value_training_speed(const BenchSettings& settings) {
  ValueSettings value;
  value.seeds = kSpentSeeds;
  return training_speed("value training", *std::make_unique<ValueLearner>(value), value.pool,
                        settings);
}

}  // namespace drop7
