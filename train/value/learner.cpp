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
#include "policy/spelling.h"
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

class ValueLearner final : public Learner {
 public:
  ValueLearner(const ValueSettings& settings, ValueNetwork network, NetworkHistory before)
      : settings_(settings),
        before_(std::move(before)),
        weights_(std::move(network)),
        gradient_(weights_.layout(), settings.batch) {
    for (int lane = 0; lane < kBatchLanes; ++lane) lanes_.emplace_back(settings, lane);
    if (settings.search) player_.emplace(*settings.search);
  }

  void train(const Chunk& chunk) override {
    while (moves_stepped() < chunk.until_moves && totals().games < chunk.until_games &&
           !chunk.should_stop()) {
      if (player_ && !play_searched_moves(chunk)) return;
      step(chunk.threads, learning_rate(chunk.share_spent(moves_stepped())));
    }
  }

  TrainingTotals totals() const override {
    TrainingTotals sum{.moves = moves_stepped()};
    for (const SelfPlay& lane : lanes_) {
      sum.games += lane.totals().games;
      sum.points += lane.totals().points;
      sum.error += lane.totals().error;
    }
    return sum;
  }

  std::shared_ptr<const Leaf> leaf() const override {
    return std::make_shared<ValueLeaf>(weights_.shared_network());
  }

  std::string file_extension() const override { return ".d7n"; }

  std::string save_model(const std::filesystem::path& file,
                         const Provenance& provenance) const override {
    return write_network(file, weights_.network(), history(provenance));
  }

  void save_checkpoint(const std::filesystem::path& file,
                       const Provenance& provenance) const override {
    StringSink state;
    state.write(kStateVersion);
    state.write_string(identity());
    state.write_string(provenance.run_state);
    write_history(state, before_);
    state.write(steps_);
    weights_.write_state(state);
    for (const SelfPlay& lane : lanes_) lane.write_state(state);
    write_network(file, weights_.network(), history(provenance), state.contents);
  }

  std::string resume(const std::filesystem::path& file) override {
    NetworkFile<ValueNetwork> saved = read_network<ValueNetwork>(file);
    MemorySource state(bytes_of(saved.training_state), file.string());
    if (saved.training_state.empty() || state.read<std::uint32_t>() != kStateVersion) {
      throw UserError(file.string() + " is not a checkpoint that this program can resume");
    }
    require_same_run(file.string(), parse_identity(state.read_string(kLongestText)),
                     parse_identity(identity()));
    if (saved.network.shape() != settings_.shape)
      throw UserError(file.string() + " does not have the shape that its settings say");
    std::string run_state = state.read_string(kLongestText);
    before_ = read_history(state);
    steps_ = state.read<std::uint64_t>();
    weights_ = WeightsOf<ValueNetwork>(std::move(saved.network));
    weights_.read_state(state);
    for (SelfPlay& lane : lanes_) lane.read_state(state);
    state.require_end();
    return run_state;
  }

 private:
  // What a resumed run must share with its checkpoint.
  std::string identity() const {
    return to_flags(settings_) + (player_ ? " " + player_->info().model_sha256 : "");
  }

  // Level, then falling in a straight line to 2%. It rises over the first steps after the pool has
  // filled, in which Adam's estimates are too rough to trust with a trained network.
  float learning_rate(double share_spent) const {
    const double left = std::clamp((1 - share_spent) / settings_.decay_share, 0.0, 1.0);
    const double filling_steps = static_cast<double>(settings_.pool) / settings_.batch;
    const double warmth = std::clamp((static_cast<double>(steps_) - filling_steps) / 100, 0.0, 1.0);
    return static_cast<float>(settings_.learning_rate * warmth * (0.02 + 0.98 * left));
  }

  // A lane can be ahead of this, by the visited boards of one move or by a step that was stopped.
  std::uint64_t moves_stepped() const { return steps_ * settings_.batch; }

  // Plays the next step's moves, which can take too long to wait for. False if it was stopped; the
  // weights have not changed, so the lanes can go on from where they are.
  bool play_searched_moves(const Chunk& chunk) {
    const ValueLeaf network_leaf(weights_.shared_network());
    const std::uint64_t due = (steps_ + 1) * gradient_.lane_size();
    try {
      parallel_for(chunk.threads, kBatchLanes, [&](std::uint64_t index) {
        OnePly one_ply(network_leaf);
        while (lanes_[index].totals().moves < due && !chunk.should_stop()) {
          lanes_[index].play_move(weights_.network(), one_ply, *player_);
        }
      });
    } catch (const Interrupted&) {
      return false;
    }
    return std::ranges::all_of(lanes_,
                               [&](const SelfPlay& lane) { return lane.totals().moves >= due; });
  }

  void step(int threads, float rate) {
    const ValueLeaf network_leaf(weights_.shared_network());
    const ValueNetwork& network = weights_.network();
    const int share = gradient_.lane_size();
    // A line sums a seventh of a board's rows, and counts half, so its rows can take longer steps.
    const Rates rates{.rows = 4 * rate, .head = rate / 2, .mix = 2 * rate};
    gradient_.step(weights_, rates, ++steps_, threads, [&](int index) {
      SelfPlay& lane = lanes_[index];
      OnePly one_ply(network_leaf);
      while (lane.totals().moves < steps_ * share) lane.play_move(network, one_ply);
      if (!lane.can_draw(share)) return;
      for (int i = 0; i < share; ++i) learn(index, lane.draw());
    });
  }

  // The loss is half the squared error.
  void learn(int lane, const ValueSample& sample) {
    ValueActivations activations;
    trace_value(weights_.network(), sample.position, activations);
    const int disc = sample.position.next_disc;
    const float error = value_with_disc(activations.outputs, disc) - sample.target;
    Outputs slopes = value_with_disc_slopes(disc);
    for (float& slope : slopes) slope *= error;
    gradient_.add(lane, weights_, activations, slopes);
  }

  NetworkHistory history(const Provenance& provenance) const {
    NetworkHistory all = before_;
    const std::uint64_t moves = totals().moves;
    all.moves += moves;
    all.recipe += fmt::format("{} --moves {}\n", to_flags(settings_), moves);
    std::uint64_t rounds = 0;
    for (const SelfPlay& lane : lanes_) rounds = std::max(rounds, lane.totals().games + 1);
    all.seeds_read.push_back(
        {settings_.seeds.start, std::min(settings_.seeds.count, rounds * kBatchLanes)});
    all.seeds_read.insert(all.seeds_read.end(), provenance.seeds_read.begin(),
                          provenance.seeds_read.end());
    if (player_) std::ranges::copy(player_->info().seeds_read, std::back_inserter(all.seeds_read));
    return all;
  }

  ValueSettings settings_;
  NetworkHistory before_;  // of the network that this run started from
  WeightsOf<ValueNetwork> weights_;
  ValueGradient gradient_;
  std::vector<SelfPlay> lanes_;
  std::optional<SearchPlayer> player_;
  std::uint64_t steps_ = 0;
};

std::string search_flags(const SearchTraining& search) {
  PolicySpec spec = search.policy;
  spec.weights = spec.weights.filename();
  return fmt::format(" {} --targets {} --visited {}", join(policy_flags(spec), " "),
                     search.gives_targets ? "search" : "played", search.visited);
}

}  // namespace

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

std::unique_ptr<Learner> make_value_learner(ValueSettings settings,
                                            const std::filesystem::path& init_from) {
  if (settings.seeds.count == 0) throw UserError("training needs at least one seed");
  if (init_from.empty()) {
    return std::make_unique<ValueLearner>(
        settings, initial_value_network(settings.shape, settings.seeds.start), NetworkHistory{});
  }
  NetworkFile<ValueNetwork> start = read_network<ValueNetwork>(init_from);
  settings.shape = start.network.shape();
  return std::make_unique<ValueLearner>(settings, std::move(start.network),
                                        std::move(start.history));
}

}  // namespace drop7
