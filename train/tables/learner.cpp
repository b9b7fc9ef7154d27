#include "train/tables/learner.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "base/runtime/parallel.h"
#include "base/text/identity.h"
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
  TableModel model = read_tables(settings_.init_from).model;
  earlier_ = std::move(model.history);
  const bool as_it_is = settings_.layout.empty() || layout == model.tables.layout;
  if (!as_it_is) model.tables = promoted(model.tables, layout);
  shared_.emplace(std::move(model.tables));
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

TableModel TableLearner::snapshot(const Provenance& provenance) const {
  TableModel model{tables(), earlier_};
  model.history.moves += totals_.moves;
  model.history.touched = tables().touched_count();
  model.history.add_seeds({settings_.seeds.start, std::min(settings_.seeds.count, totals_.games)});
  for (const SeedRange& seeds : provenance.seeds_read) model.history.add_seeds(seeds);
  return model;
}

std::string TableLearner::save_model(const fs::path& file, const Provenance& provenance) const {
  return write_tables(file, snapshot(provenance), TableFormat::kMapped, false);
}

void TableLearner::save_checkpoint(const fs::path& file, const Provenance& provenance) const {
  TableModel model = snapshot(provenance);
  StringSink state;
  state.write_string(fixed_settings());
  state.write(totals_.moves);
  state.write(totals_.games);
  state.write(totals_.points);
  state.write(totals_.error);
  model.learner_state = std::move(state.contents);
  model.run_state = provenance.run_state;
  write_tables(file, model, TableFormat::kMapped, true);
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

std::string TableLearner::fixed_settings() const {
  return fmt::format(
      "--seeds-start {}\n--seeds-count {}\n--move-cap {}\n--alpha {}\n--delta-clamp {}\n"
      "--optimistic {}\n--epsilon {}\n--reveal-samples {}{}",
      seed_text(settings_.seeds.start), settings_.seeds.count, settings_.move_cap,
      settings_.rule.alpha, settings_.rule.delta_clamp, settings_.optimistic_rises,
      settings_.epsilon, settings_.reveal_samples,
      settings_.train_seed == 0 ? "" : "\n--train-seed " + seed_text(settings_.train_seed));
}

std::string TableLearner::resume(const fs::path& file) {
  TableModel model = read_tables(file, TableReading::kWithAccumulators).model;
  if (model.learner_state.empty())
    throw UserError(file.string() + " holds tables, but is not a checkpoint");
  MemorySource state(bytes_of(model.learner_state), file.string());
  const auto identity = [](const Layout& layout, const std::string& flags) {
    return identity_of_flags("--layout " + layout.text() + "\n" + flags);
  };
  const Layout& layout = model.tables.layout;
  require_same_run(
      file.string(), identity(layout, state.read_string(model.learner_state.size())),
      identity(settings_.layout.empty() ? layout : Layout(settings_.layout), fixed_settings()));
  totals_ = {state.read<std::uint64_t>(), state.read<std::uint64_t>(), state.read<std::uint64_t>(),
             state.read<double>()};
  earlier_ = std::move(model.history);
  earlier_.moves -= totals_.moves;
  shared_.emplace(std::move(model.tables), /*keep_accumulators=*/true);
  return std::move(model.run_state);
}

}  // namespace drop7
