#include "train/tables/learner.h"

#include <algorithm>
#include <atomic>

#include "base/runtime/parallel.h"
#include "drop7/error.h"
#include "ntuple/edits.h"
#include "search/ntuple/leaf.h"
#include "search/record.h"

namespace drop7 {
namespace {

constexpr std::uint64_t kShuffledLabels = 1 << 20;
constexpr std::uint64_t kLabelsAtOnce = 1 << 16;

}  // namespace

TableLearner::TableLearner(TableTraining settings) : settings_(std::move(settings)) {
  if (settings_.seeds.count == 0) throw UserError("training needs at least one seed");
  if (settings_.labels != nullptr)
    label_order_.emplace(*settings_.labels, kShuffledLabels, settings_.train_seed);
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
  if (!as_it_is) model.tables = grown_tables(model.tables, layout);
  shared_.emplace(std::move(model.tables), /*keep_accumulators=*/settings_.resumes);
}

void TableLearner::train(const Chunk& chunk) {
  label_order_ ? learn_labels(chunk) : play_games(chunk);
  rate_ = settings_.rule.alpha * rate_share(chunk, totals_.moves);
}

float TableLearner::rate_share(const Chunk& chunk, std::uint64_t moves) const {
  if (settings_.decay_share == 0) return 1;
  return static_cast<float>(std::min((1 - chunk.share_spent(moves)) / settings_.decay_share, 1.0));
}

void TableLearner::work_together(const Chunk& chunk,
                                 const std::function<TrainingTotals(TableUpdater&)>& work) {
  std::vector<TrainingTotals> done(chunk.threads);
  run_workers(chunk.threads, [&](int worker) {
    TableUpdater updater(*shared_, settings_.rule, chunk.may_allocate, chunk.threads,
                         static_cast<float>(totals_.error));
    done[worker] = work(updater);
  });
  for (const TrainingTotals& more : done) totals_ += more;
}

void TableLearner::play_games(const Chunk& chunk) {
  // A game that is begun is finished, so the games played are always the first so many.
  std::atomic<std::uint64_t> next_game = totals_.games;
  std::atomic<std::uint64_t> moves = totals_.moves;
  work_together(chunk, [&](TableUpdater& updater) {
    GameLessons lessons(settings_, updater);
    TrainingTotals own;
    while (moves.load(std::memory_order_relaxed) < chunk.until_moves &&
           !(chunk.should_stop && chunk.should_stop())) {
      const std::uint64_t number = next_game.fetch_add(1, std::memory_order_relaxed);
      if (number >= chunk.until_games) break;
      updater.scale_rate(rate_share(chunk, moves.load(std::memory_order_relaxed)));
      const TrainingTotals game = lessons.play(number);
      moves.fetch_add(game.moves, std::memory_order_relaxed);
      own += game;
    }
    return own;
  });
}

// Each label counts as a move.
void TableLearner::learn_labels(const Chunk& chunk) {
  constexpr std::size_t kTaken = 64;  // by a thread at a time
  std::vector<Label> labels;
  while (totals_.moves < chunk.until_moves && !(chunk.should_stop && chunk.should_stop())) {
    labels.resize(std::min(kLabelsAtOnce, chunk.until_moves - totals_.moves));
    label_order_->draw(labels, chunk.threads);
    std::atomic<std::size_t> next = 0;
    work_together(chunk, [&](TableUpdater& updater) {
      TrainingTotals own;
      for (std::size_t first = 0; (first = next.fetch_add(kTaken)) < labels.size();) {
        for (std::size_t i = first; i < std::min(first + kTaken, labels.size()); ++i, ++own.moves) {
          updater.scale_rate(rate_share(chunk, totals_.moves + i));
          own.error += updater.learn_together(std::array{position_of(labels[i])},
                                              std::array{labels[i].value / kRisePoints});
        }
      }
      return own;
    });
  }
}

std::shared_ptr<const Leaf> TableLearner::leaf() const { return borrow_table_leaf(tables()); }

std::optional<double> TableLearner::held_out_error(int threads) const {
  if (settings_.labels != nullptr) return settings_.labels->held_out_error(*leaf(), threads);
  if (!settings_.teacher.leaf) return std::nullopt;
  if (held_out_.empty()) held_out_ = held_out_siblings(*settings_.teacher.leaf);
  return sibling_error(tables(), held_out_);
}

std::string TableLearner::save(const fs::path& file, const std::vector<SeedRange>& validated_on,
                               std::string_view envelope) const {
  TableModel model{tables(), earlier_, std::string(envelope)};
  model.history.moves += totals_.moves;
  model.history.touched = tables().touched_count();
  const auto add_seeds = [&](const std::vector<SeedRange>& ranges) {
    for (const SeedRange& seeds : ranges) model.history.add_seeds(seeds);
  };
  add_seeds({{settings_.seeds.start, std::min(settings_.seeds.count, totals_.games)}});
  add_seeds(validated_on);
  add_seeds(settings_.teacher.info.seeds_read);
  if (settings_.labels != nullptr) {
    for (const LabelSummary& labels : settings_.labels->summaries()) {
      add_seeds({labels.seeds()});
      add_seeds(labels.source.labeller.seeds_read);
    }
  }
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

Node TableLearner::sources() const {
  if (settings_.labels != nullptr)
    return Node::table({{"--labels", settings_.labels->checksums()}});
  if (!settings_.teacher.leaf) return Node::table();
  return Node::table({{"the teacher's model", settings_.teacher.info.model_sha256}});
}

Node TableLearner::notes() const {
  if (!settings_.teacher.leaf) return Node::table();
  return Node::table({{"teacher", policy_node(settings_.teacher.info)}});
}

void TableLearner::write_state(ByteSink& out) {
  for (const std::uint64_t count : {totals_.moves, totals_.games, totals_.points}) out.write(count);
  out.write(totals_.error);
  if (label_order_) label_order_->write_state(out);
}

void TableLearner::resume(ByteSource& in) {
  totals_ = {in.read<std::uint64_t>(), in.read<std::uint64_t>(), in.read<std::uint64_t>(),
             in.read<double>()};
  earlier_.moves -= totals_.moves;
  if (label_order_) label_order_->read_state(in);
}

}  // namespace drop7
