#include "screen/stage_queue.h"

#include <fmt/format.h>

namespace drop7 {

StageQueue::StageQueue(GameTable& table, std::size_t stage, const Shard& shard, Journal& journal)
    : table_(table),
      journal_(journal),
      progress_(table, stage, shard),
      costs_(table.plan().arms.size()) {
  if (progress_.finished()) abandon();
  const Plan& plan = table.plan();
  const SeedRange seeds = plan.stages().at(stage);
  for (std::uint64_t i = 0; i < seeds.count; ++i) {
    if (!shard.holds(plan.seeds, seeds[i])) continue;
    for (Job job{0, seeds[i]}; job.arm < plan.arms.size(); ++job.arm) {
      if (table.lacks(job)) {
        missing_.push_back(job);
        ++costs_[job.arm].left;
      } else if (plan.plays(job.arm, job.seed)) {
        ++done_;
      }
    }
  }
  meter_.emplace(
      progress_.test() ? fmt::format("The {} stage, at most", kStages.at(stage).name) : "Screening",
      done_ + missing_.size(), "games", done_);
}

std::optional<Job> StageQueue::take() {
  const std::lock_guard lock(mutex_);
  if (taken_ == missing_.size()) return std::nullopt;
  constexpr std::size_t kLongestTail = 1024;
  const bool tail_begins = missing_.size() - taken_ == std::min(missing_.size() / 2, kLongestTail);
  if (tail_begins && !progress_.test()) put_quick_arms_last();
  const Job job = missing_[taken_++];
  in_play_[{job.arm, job.seed}] = {};
  return job;
}

// So that no thread stands idle while another plays a slow arm's last game.
void StageQueue::put_quick_arms_last() {
  std::stable_sort(
      missing_.begin() + static_cast<std::ptrdiff_t>(taken_), missing_.end(),
      [&](const Job& a, const Job& b) { return costs_[a.arm].seconds > costs_[b.arm].seconds; });
}

// 0, for unknown, until each arm has played.
double StageQueue::multiple_left() const {
  double spent = 0;
  double left = 0;
  for (const ArmCost& cost : costs_) {
    if (cost.left == 0 && cost.played == 0) continue;
    if (cost.played == 0) return 0;
    spent += cost.seconds;
    left += cost.seconds / cost.played * cost.left;
  }
  for (const auto& [job, since] : in_play_) {
    const ArmCost& cost = costs_[job.first];
    spent += since.seconds();
    left -= std::min(since.seconds(), cost.seconds / cost.played);
  }
  return spent > 0 ? left / spent : 0;
}

void StageQueue::finish(std::size_t arm, const GameRecord& game) {
  journal_.append({arm, game});
  const std::lock_guard lock(mutex_);
  table_.put(arm, game);
  if (const auto played = in_play_.extract({arm, game.seed}))
    costs_[arm].seconds += played.mapped().seconds();
  ++costs_[arm].played;
  --costs_[arm].left;
  meter_->estimate_left(multiple_left());
  progress_.catch_up();
  if (progress_.finished()) abandon();
  const std::optional<SequentialTest>& test = progress_.test();
  meter_->update(
      ++done_,
      test ? fmt::format("log-likelihood ratio {:+.2f}", test->log_likelihood_ratio()) : "");
}

}  // namespace drop7
