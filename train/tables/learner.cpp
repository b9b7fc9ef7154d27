#include "train/tables/learner.h"

#include <algorithm>
#include <atomic>

#include "base/runtime/parallel.h"
#include "drop7/error.h"
#include "drop7/seeded_game.h"
#include "ntuple/edits.h"
#include "play/moves.h"
#include "search/ntuple/leaf.h"

namespace drop7 {
namespace {

void add(TrainingTotals& sum, const TrainingTotals& more) {
  sum.moves += more.moves;
  sum.games += more.games;
  sum.points += more.points;
  sum.error += more.error;
}

}  // namespace

TableLearner::TableLearner(TableTraining settings) : settings_(std::move(settings)) {
  if (settings_.seeds.count == 0) throw UserError("training needs at least one seed");
  const Layout layout(settings_.layout.empty() ? kBaseLayout : settings_.layout);
  if (settings_.init_from.empty()) {
    shared_.emplace(Tables(layout, settings_.optimistic_rises));
    return;
  }
  const auto reading =
      settings_.resumes ? TableReading::kWithAccumulators : TableReading::kVerified;
  TableModel model = read_tables(settings_.init_from, reading).model;
  earlier_ = std::move(model.history);
  const bool as_it_is =
      settings_.resumes || settings_.layout.empty() || layout == model.tables.layout;
  if (!as_it_is) model.tables = promoted(model.tables, layout);
  shared_.emplace(std::move(model.tables), /*keep_accumulators=*/settings_.resumes);
}

void TableLearner::train(const Chunk& chunk) {
  // A game that is begun is finished, so the games played are always the first so many.
  std::atomic<std::uint64_t> next_game = totals_.games;
  std::atomic<std::uint64_t> moves = totals_.moves;
  std::vector<TrainingTotals> played(chunk.threads);
  run_workers(chunk.threads, [&](int worker) {
    TableUpdater updater(*shared_, settings_.rule, chunk.may_allocate, chunk.threads,
                         static_cast<float>(totals_.error));
    DirectPlayer player(settings_.reveal_samples);
    TrainingTotals own;
    while (moves.load(std::memory_order_relaxed) < chunk.until_moves &&
           !(chunk.should_stop && chunk.should_stop())) {
      const std::uint64_t number = next_game.fetch_add(1, std::memory_order_relaxed);
      if (number >= chunk.until_games) break;
      const TrainingTotals game = play_game(number, updater, player);
      moves.fetch_add(game.moves, std::memory_order_relaxed);
      add(own, game);
    }
    played[worker] = own;
  });
  for (const TrainingTotals& more : played) add(totals_, more);
}

TrainingTotals TableLearner::play_game(std::uint64_t number, TableUpdater& updater,
                                       DirectPlayer& player) const {
  const std::uint32_t seed = settings_.seeds[number % settings_.seeds.count];
  SeededGame game(seed);
  Mulberry32 exploration(mix(settings_.train_seed) ^ mix(seed) ^
                         mix(~static_cast<std::uint32_t>(number)));
  TrainingTotals totals{.games = 1};
  updater.begin_game(game.position());
  while (!game.position().is_finished() && game.moves() < settings_.move_cap) {
    const bool explores = exploration.next() * 0x1p-32 < settings_.epsilon;
    const MoveResult move =
        game.play(explores ? random_open_column(game.position().board, exploration)
                           : player.choose(updater.tables(), game.position()).column);
    totals.error += updater.learn(rises_paid(move), game.position());
    totals.points += move.points;
    ++totals.moves;
  }
  return totals;
}

std::shared_ptr<const Leaf> TableLearner::leaf() const {
  // Owns nothing, so that a leaf kept too long cannot keep outgrown tables in memory.
  return make_table_leaf(std::shared_ptr<const Tables>(std::shared_ptr<void>(), &tables()));
}

std::string TableLearner::save(const fs::path& file, const std::vector<SeedRange>& validated_on,
                               std::string_view envelope) const {
  TableModel model{tables(), earlier_, std::string(envelope)};
  model.history.moves += totals_.moves;
  model.history.touched = tables().touched_count();
  model.history.add_seeds({settings_.seeds.start, std::min(settings_.seeds.count, totals_.games)});
  for (const SeedRange& seeds : validated_on) model.history.add_seeds(seeds);
  return write_tables(file, model, TableFormat::kMapped, /*with_accumulators=*/!envelope.empty());
}

std::unique_ptr<Learner> TableLearner::copy_to_save(int threads) const {
  TableTraining settings = settings_;
  settings.init_from.clear();
  auto copy = std::make_unique<TableLearner>(settings);
  copy->shared_.emplace(tables(), /*keep_accumulators=*/true, threads);
  copy->earlier_ = earlier_;
  copy->totals_ = totals_;
  return copy;
}

void TableLearner::write_state(ByteSink& out) {
  for (const std::uint64_t count : {totals_.moves, totals_.games, totals_.points}) out.write(count);
  out.write(totals_.error);
}

void TableLearner::resume(ByteSource& in) {
  totals_ = {in.read<std::uint64_t>(), in.read<std::uint64_t>(), in.read<std::uint64_t>(),
             in.read<double>()};
  earlier_.moves -= totals_.moves;
}

}  // namespace drop7
