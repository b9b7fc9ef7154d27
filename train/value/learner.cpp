#include "train/value/learner.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files/sha256.h"
#include "base/runtime/host.h"
#include "base/runtime/parallel.h"
#include "base/text/identity.h"
#include "base/text/text.h"
#include "drop7/error.h"
#include "nnue/network_file.h"
#include "nnue/value/leaf.h"
#include "search/spelling.h"
#include "train/value/self_play.h"

namespace drop7 {
namespace {

constexpr std::uint32_t kStateVersion = 1;
constexpr std::size_t kLongestText = std::size_t{1} << 28;

// The flags, and after them the SHA-256 of any model that a search plays with.
Node parse_identity(std::string_view text) {
  constexpr std::size_t kDigits = 2 * sizeof(Digest);
  const std::string_view last = text.substr(text.rfind(' ') + 1);
  const std::string_view model = last.size() == kDigits ? last : "";
  Node identity = identity_of_flags(text.substr(0, text.size() - model.size()));
  identity.add("the policy's model", std::string(model));
  return identity;
}

NetworkFile<ValueNetwork> starting_network(const ValueSettings& settings,
                                           const std::filesystem::path& init_from) {
  if (settings.seeds.count == 0) throw UserError("training needs at least one seed");
  if (init_from.empty()) return {{}, initial_value_network(settings.shape, settings.seeds.start)};
  return read_network<ValueNetwork>(init_from);
}

std::string search_flags(const SearchTraining& search) {
  PolicySpec spec = search.policy;
  spec.weights = spec.weights.filename();
  return fmt::format(" {} --targets {} --visited {}", join(policy_flags(spec), " "),
                     target_names()[static_cast<int>(search.targets)], search.visited);
}

}  // namespace

std::vector<std::string> target_names() { return {"played", "search", "expanded"}; }

std::string to_flags(const ValueSettings& settings) {
  return fmt::format(
      "--width {} --hidden-pairs {} --seeds-start {} --seeds-count {} --move-cap {} --batch {} "
      "--pool {} "
      "--learning-rate {} --decay-share {} --lambda {}{}",
      settings.shape.width, settings.shape.pairs, seed_text(settings.seeds.start),
      settings.seeds.count, settings.move_cap, settings.batch, settings.pool,
      settings.learning_rate, settings.decay_share, settings.lambda,
      settings.search ? search_flags(*settings.search) : "");
}

ValueLearner::ValueLearner(const ValueSettings& settings, const std::filesystem::path& init_from)
    : ValueLearner(settings, starting_network(settings, init_from)) {}

ValueLearner::ValueLearner(const ValueSettings& settings, NetworkFile<ValueNetwork> start)
    : settings_(settings),
      before_(std::move(start.history)),
      weights_(with_error_output(std::move(start.network), settings.learns_expanded())),
      gradient_(weights_.layout(), settings.batch) {
  settings_.shape = weights_.layout().shape;
  for (int lane = 0; lane < kBatchLanes; ++lane) lanes_.emplace_back(settings_, lane);
  if (settings.search) player_.emplace(*settings.search);
}

void ValueLearner::train(const Chunk& chunk) {
  while (moves_stepped() < chunk.until_moves && totals().games < chunk.until_games &&
         !chunk.should_stop()) {
    rate_ = rate_at(chunk.share_spent(moves_stepped()));
    if (!step(chunk.threads, chunk.should_stop)) return;
  }
}

// Level, then falling in a straight line to 2%. It rises over the first steps after the pool has
// filled, in which Adam's estimates are too rough to trust with a trained network.
float ValueLearner::rate_at(double share_spent) const {
  const double left = std::clamp((1 - share_spent) / settings_.decay_share, 0.0, 1.0);
  const double filling_steps = static_cast<double>(settings_.pool) / settings_.batch;
  const double warmth = std::clamp((static_cast<double>(steps_) - filling_steps) / 100, 0.0, 1.0);
  return static_cast<float>(settings_.learning_rate * warmth * (0.02 + 0.98 * left));
}

// A line sums a seventh of a board's rows, and counts half, so its rows can take longer steps.
Rates ValueLearner::rates() const {
  return {.rows = 4 * rate_, .head = rate_ / 2, .mix = 2 * rate_};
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
  if (!lanes_[lane].can_draw(gradient_.lane_size())) return;
  for (int i = 0; i < gradient_.lane_size(); ++i) {
    const ValueSample sample = lanes_[lane].draw();
    ValueActivations activations;
    trace_value(weights_.network(), sample.position, activations);
    gradient_.add(lane, weights_, activations, loss_slopes(sample, activations.outputs));
  }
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

std::shared_ptr<const Leaf> ValueLearner::leaf() const {
  return std::make_shared<ValueLeaf>(weights_.shared_network());
}

RunOptions ValueLearner::settled_options() const {
  return {{"width", {fmt::to_string(settings_.shape.width)}},
          {"hidden-pairs", {fmt::to_string(settings_.shape.pairs)}},
          {"lambda", {fmt::to_string(settings_.lambda)}}};
}

std::string ValueLearner::identity() const {
  return to_flags(settings_) + (player_ ? " " + player_->info().model_sha256 : "");
}

NetworkHistory ValueLearner::history(const Provenance& provenance) const {
  NetworkHistory all = before_;
  const std::uint64_t moves = totals().moves;
  all.moves += moves;
  all.recipe += fmt::format("{} --moves {}\n", to_flags(settings_), moves);
  std::uint64_t rounds = 0;
  for (const SelfPlay& lane : lanes_) rounds = std::max(rounds, lane.totals().games + 1);
  all.seeds_read.push_back(
      {settings_.seeds.start, std::min(settings_.seeds.count, rounds * kBatchLanes)});
  std::ranges::copy(provenance.seeds_read, std::back_inserter(all.seeds_read));
  if (player_) std::ranges::copy(player_->info().seeds_read, std::back_inserter(all.seeds_read));
  return all;
}

std::string ValueLearner::save_model(const std::filesystem::path& file,
                                     const Provenance& provenance) const {
  return write_network(file, weights_.network(), history(provenance));
}

void ValueLearner::save_checkpoint(const std::filesystem::path& file,
                                   const Provenance& provenance) const {
  write_network(file, weights_.network(), history(provenance),
                training_state(provenance.run_state));
}

std::string ValueLearner::resume(const std::filesystem::path& file) {
  return take_up(read_network<ValueNetwork>(file), file.string());
}

std::string ValueLearner::training_state(const std::string& run_state) const {
  StringSink state;
  state.write(kStateVersion);
  state.write_string(identity());
  state.write_string(run_state);
  write_history(state, before_);
  state.write(steps_);
  weights_.write_state(state);
  for (const SelfPlay& lane : lanes_) lane.write_state(state);
  return std::move(state.contents);
}

std::string ValueLearner::take_up(NetworkFile<ValueNetwork> saved, const std::string& name) {
  MemorySource state(bytes_of(saved.training_state), name);
  if (saved.training_state.empty() || state.read<std::uint32_t>() != kStateVersion)
    throw UserError(name + " is not a checkpoint that this program can resume");
  require_same_run(name, parse_identity(state.read_string(kLongestText)),
                   parse_identity(identity()));
  if (saved.network.shape() != settings_.shape)
    throw UserError(name + " does not have the shape that its settings say");
  std::string run_state = state.read_string(kLongestText);
  before_ = read_history(state);
  steps_ = state.read<std::uint64_t>();
  weights_ = WeightsOf<ValueNetwork>(std::move(saved.network));
  weights_.read_state(state);
  for (SelfPlay& lane : lanes_) lane.read_state(state);
  state.require_end();
  return run_state;
}

}  // namespace drop7
