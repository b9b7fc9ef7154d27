#include "train/labels/learner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text/identity.h"
#include "base/text/text.h"
#include "search/value/leaf.h"
#include "train/labels/label_order.h"
#include "train/run_state.h"
#include "train/value/start.h"

namespace drop7 {
namespace {

// Its first bytes are no version of a self-play run's state.
constexpr std::string_view kLabelStateMagic = "D7FROMLB";
constexpr std::uint32_t kLabelStateVersion = 2;

ValueSample sample_of(const Label& label) {
  ValueSample sample{position_of(label), static_cast<float>(label.value / kPointsPerUnit)};
  std::array<float, kDiscs>& luck = sample.luck.emplace();
  for (int disc = 1; disc <= kDiscs; ++disc)
    luck[disc - 1] = static_cast<float>(label.luck(disc) / kPointsPerUnit);
  return sample;
}

class LabelLearner final : public Learner {
 public:
  LabelLearner(const LabelSet& set, const ValueSettings& settings, NetworkFile<ValueNetwork> start)
      : set_(set),
        settings_(settings),
        before_(std::move(start.history)),
        weights_(weights_to_train(std::move(start.network))),
        gradient_(weights_.layout(), settings.batch),
        order_(set, settings.pool, settings.seeds.start),
        batch_(settings.batch) {}

  void train(const Chunk& chunk) override {
    while (totals().moves < chunk.until_moves && !chunk.should_stop()) {
      // A short run reaches its full rate after a fifth of its budget.
      const double spent = chunk.share_spent(totals().moves);
      rate_ = settings_.rate_at(spent, std::max(static_cast<double>(steps_ + 1), 500 * spent));
      step(chunk.threads);
    }
  }

  TrainingTotals totals() const override {
    return {.moves = steps_ * settings_.batch, .error = error_};
  }
  std::optional<double> held_out_error(int threads) const override {
    return set_.held_out_error(weights_.network(), threads);
  }
  std::shared_ptr<const Leaf> leaf() const override {
    return std::make_shared<ValueLeaf>(weights_.shared_network());
  }
  RunOptions settled_options() const override { return design_options(weights_.network()); }
  std::optional<double> learning_rate() const override { return rate_; }
  std::string file_extension() const override { return ".d7n"; }

  std::string save_model(const fs::path& file, const Provenance& provenance) const override {
    return write_network(file, weights_.network(), history(provenance));
  }

  void save_checkpoint(const fs::path& file, const Provenance& provenance) const override {
    StringSink state;
    state.write_text(kLabelStateMagic);
    state.write(kLabelStateVersion);
    state.write_string(to_json(identity()));
    state.write_string(provenance.run_state);
    write_history(state, before_);
    state.write(steps_);
    order_.write_state(state);
    weights_.write_state(state);
    write_network(file, weights_.network(), history(provenance), state.contents);
  }

  std::string resume(const fs::path& file) override {
    NetworkFile<ValueNetwork> saved = read_network<ValueNetwork>(file);
    if (!saved.training_state.starts_with(kLabelStateMagic))
      throw UserError(file.string() + " is not a checkpoint of a run on labels");
    MemorySource state(bytes_of(saved.training_state).subspan(kLabelStateMagic.size()),
                       file.string());
    if (state.read<std::uint32_t>() != kLabelStateVersion)
      throw UserError(file.string() + " is not a checkpoint that this program can resume");
    require_same_run(file.string(), parse_json(state.read_string(kLargestRunState)), identity());
    std::string run_state = state.read_string(kLargestRunState);
    before_ = read_history(state);
    steps_ = state.read<std::uint64_t>();
    order_.read_state(state);
    weights_.read_state(state);  // the run started from this same file
    state.require_end();
    return run_state;
  }

 private:
  void step(int threads) {
    order_.draw(batch_, threads);
    std::array<double, kBatchLanes> errors{};
    const std::size_t size = gradient_.lane_size();
    gradient_.gather(threads, {}, [&](int lane) {
      double error = 0;
      for (const Label& label : std::span(batch_).subspan(lane * size, size))
        error += std::abs(gradient_.learn(lane, weights_, sample_of(label), 0));
      errors[lane] = error;
    });
    for (const double error : errors) error_ += error * kRisesPerUnit;
    gradient_.apply(weights_, value_rates(weights_, rate_), ++steps_, threads);
  }

  std::string flags() const {
    return fmt::format(
        "{} --seeds-start {} --batch {} --pool {} --learning-rate {} --decay-share {}",
        design_flags(weights_.network()), seed_text(settings_.seeds.start), settings_.batch,
        settings_.pool, settings_.learning_rate, settings_.decay_share);
  }

  Node identity() const {
    Node node = identity_of_flags(flags());
    Node& files = node.add("--labels", Node::list());
    for (const LabelSummary& file : set_.summaries()) files.push(file.checksum);
    return node;
  }

  NetworkHistory history(const Provenance& provenance) const {
    NetworkHistory all = before_;
    const auto add_seeds = [&](std::span<const SeedRange> ranges) {
      for (const SeedRange& seeds : ranges) {
        if (std::ranges::count(all.seeds_read, seeds) == 0) all.seeds_read.push_back(seeds);
      }
    };
    all.moves += totals().moves;
    all.recipe += fmt::format("{} --moves {}", flags(), totals().moves);
    for (const LabelSummary& file : set_.summaries()) {
      const PolicyInfo& labeller = file.source.labeller;
      add_seeds(std::array{file.seeds()});
      add_seeds(labeller.seeds_read);
      all.recipe += fmt::format("; {} of {}, by {} with {}", counted(file.labels, "label"),
                                to_text(file.seeds()), labeller.name, labeller.model_sha256);
    }
    all.recipe += '\n';
    add_seeds(provenance.seeds_read);
    return all;
  }

  const LabelSet& set_;
  const ValueSettings settings_;
  NetworkHistory before_;  // of the network that this run started from
  WeightsOf<ValueNetwork> weights_;
  ValueGradient gradient_;
  LabelOrder order_;
  std::vector<Label> batch_;
  std::uint64_t steps_ = 0;
  double error_ = 0;  // since this piece of the run began
  float rate_ = 0;
};

}  // namespace

std::unique_ptr<Learner> make_label_learner(const LabelSet& set, const ValueSettings& settings,
                                            const fs::path& init_from) {
  return std::make_unique<LabelLearner>(set, settings, starting_network(settings, init_from, true));
}

}  // namespace drop7
