#include "train/value/learner.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/runtime/host.h"
#include "base/runtime/parallel.h"
#include "base/runtime/progress.h"
#include "base/text/text.h"
#include "drop7/error.h"
#include "search/named/names.h"
#include "search/named/recorded.h"
#include "search/record.h"
#include "search/spelling.h"
#include "search/value/leaf.h"

namespace drop7 {
namespace {

constexpr std::uint64_t kTaughtChunk = 1 << 18;

std::string search_flags(const SearchTraining& search) {
  PolicySpec spec = search.policy;
  spec.weights = spec.weights.filename();
  return fmt::format(" {} --targets {} --visited {}", join(policy_flags(spec), " "),
                     target_names()[static_cast<int>(search.targets)], search.visited);
}

std::string to_flags(const ValueSettings& settings) {
  std::string flags = fmt::format(
      "--seeds-start {} --seeds-count {} --move-cap {} --batch {} --pool {} "
      "--learning-rate {} --decay-share {} --lambda {}",
      seed_text(settings.seeds.start), settings.seeds.count, settings.move_cap, settings.batch,
      settings.pool, settings.learning_rate, settings.decay_share, settings.lambda);
  if (settings.search_share != 0)
    return fmt::format("{} --search-share {}", flags, settings.search_share);
  return settings.search ? flags + search_flags(*settings.search) : flags;
}

SearchTraining teaching() { return {as_teacher({std::string(kBest)}), Targets::kExpanded}; }

}  // namespace

bool needs_error(const ValueSettings& settings) {
  return settings.search ? plays_tree_over_trained(settings.search->policy)
                         : settings.search_share != 0;
}

ValueLearner::ValueLearner(const ValueSettings& settings, NetworkFile<ValueNetwork> start)
    : ValueNetworkLearner(settings, std::move(start)) {
  if (settings.seeds.count == 0) throw UserError("training needs at least one seed");
  const Checkpoint* resumed = settings.resumed;
  const Node* record = resumed != nullptr ? resumed->run.notes.find("player") : nullptr;
  if (record != nullptr && settings.search_share != 0) settings_.search = teaching();
  for (int lane = 0; lane < kBatchLanes; ++lane) lanes_.emplace_back(settings_, lane);
  if (!settings_.search) return;
  PolicySpec spec = settings_.search->policy;
  if (record != nullptr) spec = as_recorded(spec, read_policy_node(*record));
  if (resumed != nullptr && resumed->unrecorded_player != nullptr)
    spec = resumed->unrecorded_player(spec);
  player_.emplace(*settings_.search, spec, weights_.layout().shape.predicts_error);
}

void ValueLearner::begin_search() {
  settings_.search = teaching();
  for (SelfPlay& lane : lanes_) lane.go_on_with(*settings_.search);
  player_.emplace(*settings_.search, settings_.search->policy, true);
  note(fmt::format("From {} moves on, the tree search teaches", with_commas(moves_stepped())));
}

void ValueLearner::train(const Chunk& chunk) {
  while (moves_stepped() < chunk.until_moves && totals().games < chunk.until_games &&
         !chunk.should_stop()) {
    const double spent = chunk.share_spent(moves_stepped());
    if (!player_ && settings_.search_share != 0 && spent >= 1 - settings_.search_share)
      begin_search();
    const double filling_steps = static_cast<double>(settings_.pool) / settings_.batch;
    rate_ = settings_.rate_at(spent, static_cast<double>(steps_) - filling_steps);
    if (!step(chunk.threads, chunk.should_stop)) return;
    // The chunks grew long in the fast stage, and would now hold up the log.
    if (player_ && settings_.search_share != 0 &&
        moves_stepped() % kTaughtChunk < static_cast<std::uint64_t>(settings_.batch))
      return;
  }
}

bool ValueLearner::is_mostly_waiting() const {
  std::uint64_t waiting = 0;
  std::uint64_t made = 0;
  for (const SelfPlay& lane : lanes_) {
    waiting += lane.waiting();
    made += lane.totals().moves;
  }
  return 4 * waiting > 3 * made;
}

// A sample waits for its game to end, and then for the pool to fill. A run too short for that
// learns what it has made now.
void ValueLearner::conclude(int threads) {
  constexpr int kRamp = 10;  // steps over which the rate rises, and falls
  if (!is_mostly_waiting()) return;
  const int size = gradient_.lane_size();
  int steps = 0;
  for (SelfPlay& lane : lanes_) {
    lane.pool_game_so_far();
    steps = std::max(steps, (lane.pooled() + size - 1) / size);
  }
  for (int step = 1; step <= steps; ++step) {
    rate_ = static_cast<float>(settings_.learning_rate * std::min({step, steps + 1 - step, kRamp}) /
                               kRamp);
    gradient_.gather(
        threads, [](int /*lane*/) {},
        [&](int lane) { learn(lane, std::min(size, lanes_[lane].pooled())); });
    gradient_.apply(weights_, rates(), step, threads);
  }
}

bool ValueLearner::step(int threads, const std::function<bool()>& should_stop) {
  if (player_ && !play_searched_moves(threads, should_stop, 0, kBatchLanes)) return false;
  ++steps_;
  gradient_.gather(
      threads, [&](int lane) { play_until(steps_, lane); }, [&](int lane) { learn(lane); });
  gradient_.apply(weights_, rates(), steps_, threads);
  return true;
}

bool ValueLearner::play_searched_moves(int threads, const std::function<bool()>& should_stop,
                                       int first, int end) {
  // A search can give so many samples that most lanes would have none to make in a step. Then they
  // play several steps' worth at once, and every thread has work.
  const std::uint64_t round =
      std::min(settings_.search->visited / gradient_.lane_size() * 2 + 1, 16);
  const std::uint64_t due = (steps_ / round + 1) * round * gradient_.lane_size();
  const ValueLeaf network_leaf(weights_.shared_network());
  const std::span<SelfPlay> lanes = std::span(lanes_).subspan(first, end - first);
  try {
    parallel_for(threads, lanes.size(), [&](std::uint64_t index) {
      OnePly one_ply(network_leaf);
      while (lanes[index].totals().moves < due && !should_stop())
        lanes[index].play_move(weights_.network(), one_ply, *player_);
    });
  } catch (const Interrupted&) {
    return false;
  }
  return std::ranges::all_of(lanes,
                             [&](const SelfPlay& lane) { return lane.totals().moves >= due; });
}

void ValueLearner::play_until(std::uint64_t step, int lane) {
  // Owns nothing, so that threads do not fight over a count.
  const ValueLeaf network_leaf({std::shared_ptr<void>(), &weights_.network()});
  OnePly one_ply(network_leaf);
  while (lanes_[lane].totals().moves < step * gradient_.lane_size())
    lanes_[lane].play_move(weights_.network(), one_ply);
}

void ValueLearner::learn(int lane) {
  if (lanes_[lane].can_draw(gradient_.lane_size())) learn(lane, gradient_.lane_size());
}

void ValueLearner::learn(int lane, int samples) {
  for (int i = 0; i < samples; ++i)
    gradient_.learn(lane, weights_, lanes_[lane].draw(), settings_.lambda);
}

TrainingTotals ValueLearner::totals() const {
  TrainingTotals sum{.moves = moves_stepped()};
  for (const SelfPlay& lane : lanes_) {
    sum.games += lane.totals().games;
    sum.points += lane.totals().points;
    sum.error += lane.totals().error;
  }
  return sum;
}

Node ValueLearner::sources() const {
  return Node::table({{"the policy's model", player_ ? player_->info().model_sha256 : ""}});
}

Node ValueLearner::notes() const {
  Node notes = ValueNetworkLearner::notes();
  if (player_) notes.add("player", policy_node(player_->info()));
  return notes;
}

void ValueLearner::add_run_to(NetworkHistory& history,
                              const std::vector<SeedRange>& validated_on) const {
  history.recipe +=
      fmt::format("{} {} --moves {}\n", design_flags(), to_flags(settings_), moves_stepped());
  std::uint64_t rounds = 0;
  for (const SelfPlay& lane : lanes_) rounds = std::max(rounds, lane.totals().games + 1);
  history.seeds_read.push_back(
      {settings_.seeds.start, std::min(settings_.seeds.count, rounds * kBatchLanes)});
  std::ranges::copy(validated_on, std::back_inserter(history.seeds_read));
  if (player_)
    std::ranges::copy(player_->info().seeds_read, std::back_inserter(history.seeds_read));
}

void ValueLearner::write_samples(ByteSink& out) const {
  for (const SelfPlay& lane : lanes_) lane.write_state(out);
}

void ValueLearner::read_samples(ByteSource& in) {
  for (SelfPlay& lane : lanes_) lane.read_state(in);
}

}  // namespace drop7
