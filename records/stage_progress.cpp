#include "records/stage_progress.h"

namespace drop7 {

StageProgress::StageProgress(const Plan& plan, std::size_t stage, const GameTable& table,
                             const Shard& shard)
    : plan_(plan), table_(table), shard_(shard), seeds_(plan.stages().at(stage)) {
  if (plan.design.sequential_effect)
    test_.emplace(kStages.at(stage), *plan.design.sequential_effect);
  catch_up();
}

void StageProgress::catch_up() {
  for (; !finished(); ++counted_) {
    const std::uint32_t seed = seeds_[counted_];
    if (!shard_.holds(plan_.seeds, seed)) continue;
    if (!table_.has_all_arms(seed)) return;
    if (test_) test_->add(table_.difference(plan_.design.contrasts.front(), seed));
  }
}

std::vector<StageProgress> finished_stages(const Plan& plan, const GameTable& table) {
  std::vector<StageProgress> stages;
  do {
    const StageProgress& stage = stages.emplace_back(plan, stages.size(), table);
    if (!stage.finished()) {
      throw UserError("a game is missing on the seed " + seed_text(stage.counted().end()));
    }
  } while (stages.back().passed() && stages.size() < plan.stages().size());
  return stages;
}

std::vector<SeedRange> counted_seeds(const std::vector<StageProgress>& stages) {
  std::vector<SeedRange> ranges;
  ranges.reserve(stages.size());
  for (const StageProgress& stage : stages) ranges.push_back(stage.counted());
  return ranges;
}

}  // namespace drop7
