// What every learner of a network has: its weights, its history and its count of steps. Each kind
// adds a source of samples and a loss.
#pragma once

#include "nnue/network_file.h"
#include "train/learner.h"
#include "train/network/weights.h"

namespace drop7 {

template <class Net>
class NetworkLearner : public Learner {
 public:
  std::optional<double> learning_rate() const override { return rate_; }
  std::string file_extension() const final { return ".d7n"; }

  std::string save(const fs::path& file, const std::vector<SeedRange>& validated_on = {},
                   std::string_view envelope = {}) const final {
    NetworkHistory history = before_;
    history.moves += totals().moves;
    add_run_to(history, validated_on);
    return write_network(file, weights_.network(), history, envelope);
  }

  void write_state(ByteSink& out) override {
    write_history(out, before_);
    out.write(steps_);
    weights_.write_state(out);
    write_samples(out);
  }

  void resume(ByteSource& in) final {
    before_ = read_history(in);
    steps_ = in.read<std::uint64_t>();
    weights_.read_state(in);
    read_samples(in);
  }

 protected:
  NetworkLearner(NetworkHistory before, WeightsOf<Net> weights)
      : before_(std::move(before)), weights_(std::move(weights)) {}

  // Adds this run's line of the recipe, and the seeds that it has read.
  virtual void add_run_to(NetworkHistory& history,
                          const std::vector<SeedRange>& validated_on) const = 0;
  // The state of the source of samples.
  virtual void write_samples(ByteSink& /*out*/) const {}
  virtual void read_samples(ByteSource& /*in*/) {}

  NetworkHistory before_;  // of the network that this run started from
  WeightsOf<Net> weights_;
  std::uint64_t steps_ = 0;
  float rate_ = 0;
};

}  // namespace drop7
