#include "train/labels/learner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text/text.h"
#include "train/labels/label_set.h"

namespace drop7 {
namespace {

ValueSample sample_of(const Label& label) {
  ValueSample sample{position_of(label), static_cast<float>(label.value / kPointsPerUnit)};
  std::array<float, kDiscs>& luck = sample.luck.emplace();
  for (int disc = 1; disc <= kDiscs; ++disc)
    luck[disc - 1] = static_cast<float>(label.luck(disc) / kPointsPerUnit);
  return sample;
}

class LabelLearner final : public ValueNetworkLearner {
 public:
  LabelLearner(const LabelSet& set, const ValueSettings& settings, NetworkFile<ValueNetwork> start,
               std::uint64_t most_labels)
      : ValueNetworkLearner(settings, std::move(start)),
        set_(set),
        most_labels_(most_labels),
        order_(set, settings.pool, settings.seeds.start) {}

  void train(const Chunk& chunk) override {
    while (learned_ < std::min(chunk.until_moves, most_labels_) && !chunk.should_stop()) {
      // A short run reaches its full rate after a fifth of its budget.
      const double spent = chunk.share_spent(learned_);
      schedule_rate(spent, std::max(static_cast<double>(steps_ + 1), 500 * spent));
      step(chunk.threads);
    }
  }

  TrainingTotals totals() const override { return {.moves = learned_, .error = error_}; }
  std::optional<double> held_out_error(int threads) const override {
    return set_.held_out_error(*leaf(), threads);
  }

  Node sources() const override { return Node::table({{"--labels", set_.checksums()}}); }

 private:
  void step(int threads) {
    batch_.resize(std::min<std::uint64_t>(settings_.batch, most_labels_ - learned_));
    order_.draw(batch_, threads);
    learned_ += batch_.size();
    std::array<double, kBatchSlices> errors{};
    const std::size_t size = gradient_.slice_size();
    gradient_.gather(threads, {}, [&](int slice) {
      double error = 0;
      for (std::size_t i = slice * size; i < std::min((slice + 1) * size, batch_.size()); ++i)
        error += std::abs(gradient_.learn(slice, weights_, sample_of(batch_[i]), 0));
      errors[slice] = error;
    });
    for (const double error : errors) error_ += error * kRisesPerUnit;
    gradient_.apply(weights_, rates(), ++steps_, threads);
  }

  void add_run_to(NetworkHistory& history,
                  const std::vector<SeedRange>& validated_on) const override {
    const auto add_seeds = [&](std::span<const SeedRange> ranges) {
      for (const SeedRange& seeds : ranges) {
        if (std::ranges::count(history.seeds_read, seeds) == 0) history.seeds_read.push_back(seeds);
      }
    };
    history.recipe += fmt::format(
        "{} --seeds-start {} --batch {} --pool {} --learning-rate {} --decay-share {} --moves {}",
        design_flags(), seed_text(settings_.seeds.start), settings_.batch, settings_.pool,
        settings_.learning_rate, settings_.decay_share, learned_);
    for (const LabelSummary& file : set_.summaries()) {
      const PolicyInfo& labeller = file.source.labeller;
      add_seeds(std::array{file.seeds()});
      add_seeds(labeller.seeds_read);
      history.recipe += fmt::format("; {} of {}, by {} with {}", counted(file.labels, "label"),
                                    to_text(file.seeds()), labeller.name, labeller.model_sha256);
    }
    history.recipe += '\n';
    add_seeds(validated_on);
  }

  void write_samples(ByteSink& out) const override {
    order_.write_state(out);
    out.write(learned_);
  }

  void read_samples(ByteSource& in) override {
    order_.read_state(in);
    learned_ = in.read<std::uint64_t>();
  }

  const LabelSet& set_;
  const std::uint64_t most_labels_;
  LabelOrder order_;
  std::vector<Label> batch_;
  std::uint64_t learned_ = 0;
  double error_ = 0;  // since this piece of the run began
};

}  // namespace

std::unique_ptr<Learner> make_label_learner(const LabelSet& set, const ValueSettings& settings,
                                            NetworkFile<ValueNetwork> start,
                                            std::uint64_t most_labels) {
  return std::make_unique<LabelLearner>(set, settings, std::move(start), most_labels);
}

}  // namespace drop7
