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
  for (int slice = 0; slice < kBatchSlices; ++slice) slices_.emplace_back(settings_, slice);
  if (!settings_.search) return;
  PolicySpec spec = settings_.search->policy;
  if (record != nullptr) spec = as_recorded(spec, read_policy_node(*record));
  if (resumed != nullptr && resumed->unrecorded_player != nullptr)
    spec = resumed->unrecorded_player(spec);
  player_.emplace(*settings_.search, spec, weights_.layout().shape.predicts_error);
}

void ValueLearner::begin_search() {
  settings_.search = teaching();
  for (SelfPlay& slice : slices_) slice.go_on_with(*settings_.search);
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
    const double share_before = rate_share_;
    schedule_rate(spent, static_cast<double>(steps_) - filling_steps);
    if (!step(chunk.threads, chunk.should_stop)) {
      rate_share_ = share_before;  // the step will be taken again, at the same rate
      return;
    }
    // The chunks grew long in the fast stage, and would now hold up the log.
    if (player_ && settings_.search_share != 0 &&
        moves_stepped() % kTaughtChunk < static_cast<std::uint64_t>(settings_.batch))
      return;
  }
}

bool ValueLearner::is_mostly_waiting() const {
  std::uint64_t waiting = 0;
  std::uint64_t made = 0;
  for (const SelfPlay& slice : slices_) {
    waiting += slice.waiting();
    made += slice.totals().moves;
  }
  return 4 * waiting > 3 * made;
}

// A sample waits for its game to end, and then for the shuffle buffer to fill. A run too short for
// that learns what it has made now.
void ValueLearner::conclude(int threads) {
  constexpr int kRamp = 10;  // steps over which the rate rises, and falls
  if (!is_mostly_waiting()) return;
  const int size = gradient_.slice_size();
  int steps = 0;
  for (SelfPlay& slice : slices_) {
    slice.buffer_game_so_far();
    steps = std::max(steps, (slice.buffered() + size - 1) / size);
  }
  for (int step = 1; step <= steps; ++step) {
    rate_ = static_cast<float>(settings_.learning_rate * std::min({step, steps + 1 - step, kRamp}) /
                               kRamp);
    gradient_.gather(
        threads, [](int /*slice*/) {},
        [&](int slice) { learn(slice, std::min(size, slices_[slice].buffered())); });
    gradient_.apply(weights_, rates(), step, threads);
  }
}

bool ValueLearner::step(int threads, const std::function<bool()>& should_stop) {
  if (player_ && !play_searched_moves(threads, should_stop, 0, kBatchSlices)) return false;
  ++steps_;
  gradient_.gather(
      threads, [&](int slice) { play_until(steps_, slice); }, [&](int slice) { learn(slice); });
  gradient_.apply(weights_, rates(), steps_, threads);
  return true;
}

bool ValueLearner::play_searched_moves(int threads, const std::function<bool()>& should_stop,
                                       int first, int end) {
  // A search can give so many samples that most slices would have none to make in a step. Then they
  // play several steps' worth at once, and every thread has work.
  const std::uint64_t round =
      std::min(settings_.search->visited / gradient_.slice_size() * 2 + 1, 16);
  const std::uint64_t due = (steps_ / round + 1) * round * gradient_.slice_size();
  const ValueLeaf network_leaf(weights_.shared_network());
  const std::span<SelfPlay> slices = std::span(slices_).subspan(first, end - first);
  try {
    parallel_for(threads, slices.size(), [&](std::uint64_t index) {
      OnePly one_ply(network_leaf);
      while (slices[index].totals().moves < due && !should_stop())
        slices[index].play_move(weights_.network(), one_ply, *player_);
    });
  } catch (const Interrupted&) {
    return false;
  }
  return std::ranges::all_of(slices,
                             [&](const SelfPlay& slice) { return slice.totals().moves >= due; });
}

void ValueLearner::play_until(std::uint64_t step, int slice) {
  // Owns nothing, so that threads do not fight over a count.
  const ValueLeaf network_leaf({std::shared_ptr<void>(), &weights_.network()});
  OnePly one_ply(network_leaf);
  while (slices_[slice].totals().moves < step * gradient_.slice_size())
    slices_[slice].play_move(weights_.network(), one_ply);
}

void ValueLearner::learn(int slice) {
  if (slices_[slice].can_draw(gradient_.slice_size())) learn(slice, gradient_.slice_size());
}

void ValueLearner::learn(int slice, int samples) {
  for (int i = 0; i < samples; ++i)
    gradient_.learn(slice, weights_, slices_[slice].draw(), settings_.lambda);
}

TrainingTotals ValueLearner::totals() const {
  TrainingTotals sum{.moves = moves_stepped()};
  for (const SelfPlay& slice : slices_) {
    sum.games += slice.totals().games;
    sum.points += slice.totals().points;
    sum.error += slice.totals().error;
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
  for (const SelfPlay& slice : slices_) rounds = std::max(rounds, slice.totals().games + 1);
  history.seeds_read.push_back(
      {settings_.seeds.start, std::min(settings_.seeds.count, rounds * kBatchSlices)});
  std::ranges::copy(validated_on, std::back_inserter(history.seeds_read));
  if (player_)
    std::ranges::copy(player_->info().seeds_read, std::back_inserter(history.seeds_read));
}

void ValueLearner::write_samples(ByteSink& out) const {
  for (const SelfPlay& slice : slices_) slice.write_state(out);
}

void ValueLearner::read_samples(ByteSource& in) {
  for (SelfPlay& slice : slices_) slice.read_state(in);
}

}  // namespace drop7
