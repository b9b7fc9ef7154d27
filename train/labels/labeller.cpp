#include "train/labels/labeller.h"

#include "drop7/error.h"
#include "play/block.h"
#include "search/policies.h"
#include "search/record.h"
#include "search/tree/leaf_error.h"

namespace drop7 {
namespace {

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

}  // namespace

Labeller::Labeller(LabelPlan plan) : plan_(std::move(plan)) {
  require_playable_block(plan_.seeds, plan_.allow_protected_seeds);
  source_ = {plan_.seeds.start, plan_.move_cap, make_policy(plan_.policy)->info()};
  PolicyInfo& info = source_.labeller;
  if (plan_.record) info = worded_as(*plan_.record, info);

  if (!info.repeatable) throw UserError("a labeller takes no limit in time: set max_work instead");
  settings_ = tree_table().applied(info.parameters);
  leaf_ = load_leaf({"value", plan_.policy.weights}).leaf;
  if (!leaf_->predicts_errors()) leaf_ = with_flat_error(leaf_, info.parameters.at("leaf_error"));
}

std::string Labeller::order() const {
  return to_json(
      Node::table({{"labeller", player_identity(source_.labeller)}, {"move_cap", plan_.move_cap}}));
}

GamePlayer Labeller::player() const {
  return {{.move_cap = plan_.move_cap, .allow_protected_seeds = plan_.allow_protected_seeds},
          [this](const Job& job, const GameSettings& settings) {
            const LabellingPolicy policy(*leaf_, settings_, job.seed);
            std::optional<GameRecord> game = play_game(policy, job.seed, settings);
            if (game) game->attached = std::move(policy.labels);
            return game;
          }};
}

LabelSummary Labeller::write(const fs::path& partial, const fs::path& path,
                             const Cluster& cluster) const {
  LabelWriter writer(partial, source_, plan_.seeds.count);
  const std::uint64_t done = writer.summary().games;
  const auto deliver = [&](std::size_t /*arm*/, const GameRecord& game) {
    writer.add_game(bytes_of(game.attached));
  };
  if (done < plan_.seeds.count &&
      !run_block(player(), 1, {plan_.seeds[done], plan_.seeds.count - done}, plan_.threads,
                 "Labelling", deliver, {&cluster, order()}))
    throw Interrupted(interruption_text(true));
  writer.finish(path);
  return writer.summary();
}

}  // namespace drop7
