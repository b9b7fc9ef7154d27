#include "train/labels/labeller.h"

#include "search/named/policy_fields.h"
#include "search/tree/settings.h"
#include "train/value/search_player.h"

namespace drop7 {
namespace {

// The file so far, and the journal of its games.
constexpr const char* kGrowingLabels = "games.journal";
constexpr const char* kLabelChecksums = "checksums";

// For one game.
class LabellingPolicy final : public Policy {
 public:
  LabellingPolicy(const Leaf& leaf, const TreeSettings& settings, std::uint32_t seed)
      : leaf_(leaf), settings_(settings), seed_(seed) {}

  Decision decide_among(const Position& position, ColumnSet allowed) const override {
    Tree tree(leaf_, settings_);
    const Decision decision = tree.decide(position, allowed);
    tree.expand_also(position);
    for (const ExpandedBoard& board : tree.expanded_boards()) {
      const Label label = make_label(board, seed_);
      labels += text_of(std::as_bytes(std::span(&label, 1)));
    }
    return decision;
  }
  PolicyInfo info() const override { return {"the labeller"}; }

  mutable std::string labels;

 private:
  const Leaf& leaf_;
  const TreeSettings& settings_;
  std::uint32_t seed_;
};

struct Labeller {
  Labeller(const LabelJob& job, KeptRun& run)
      : teacher(run.player("labeller", as_teacher(job.policy))),
        game(job.game_settings()),
        search(tree_table().applied(teacher.info.parameters)),
        leaf(load_leaf({"value", teacher.spec.weights}).leaf) {
    if (!teacher.info.repeatable)
      throw UserError("a labeller takes no limit in time: set max_work instead");
    if (!leaf->predicts_errors())
      leaf = with_flat_error(leaf, teacher.info.parameters.at("leaf_error"));
  }

  GamePlayer player(const Node& /*order*/ = {}) const {
    return {game, [this](const Job& job, const GameSettings& settings) {
              const LabellingPolicy policy(*leaf, search, job.seed);
              std::optional<GameRecord> record = play_game(policy, job.seed, settings);
              if (record) record->attached = std::move(policy.labels);
              return record;
            }};
  }

  Player teacher;
  GameSettings game;
  TreeSettings search;
  std::shared_ptr<const Leaf> leaf;
};

}  // namespace

void LabelJob::declare(Fields& fields) {
  add_tree_options(fields, policy).at(1).default_text("far less than quick");
  add_to(fields, "The new file of labels (.d7l)").out.required();
}

LabelSummary make_labels(LabelJob job, const Cluster& cluster) {
  if (!cluster.is_leader()) {
    follow_job<Labeller>(job, cluster);
    return {};
  }
  const auto upgrade = [](const RunFolder& folder) {
    if (folder.setup_of("games") == nullptr || !fs::exists(folder / kGrowingLabels)) return;
    KeyedJournal checksums(folder / (kLabelChecksums + std::string(".journal")));
    LabelWriter::enter_unchecked_games(folder / kGrowingLabels, checksums);
  };
  KeptRun run(
      Fields(job),
      {"labels", job.out, {kLabelChecksums}, {kGrowingLabels}, true, job.overwrite, upgrade},
      &cluster);
  const Labeller labeller(job, run);
  const SeedRange seeds = job.begin(run, "training", "labels");
  LabelWriter writer(run.file(kGrowingLabels), {seeds.start, job.move_cap, labeller.teacher.info});
  run.play(
      labeller.player(), seeds, {.threads = job.threads, .progress_label = "Labelling"},
      run.journal(kLabelChecksums),
      [&](std::uint32_t /*seed*/, const std::string& entry) { return writer.take_up_game(entry); },
      [&](const GameRecord& game) { return writer.add_game(game.attached); });
  try {
    writer.finish(job.out);
  } catch (const UserError&) {
    // If the name was taken, the labels have moved beside it, and nothing is left to go on from.
    if (!fs::exists(run.file(kGrowingLabels))) run.finish();
    throw;
  }
  run.finish();
  return writer.summary();
}

}  // namespace drop7
