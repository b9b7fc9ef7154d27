// Self-play TD(λ) for the value network. Each step has two phases, both spread over every thread:
// the lanes play and gather a gradient, then the parts apply it. With a budget in moves, any number
// of threads on any processor trains the same network.
#pragma once

#include <memory>

#include "base/files/path.h"
#include "base/runtime/ranks.h"
#include "nnue/network_file.h"
#include "train/learner.h"
#include "train/value/gradient.h"
#include "train/value/search_player.h"
#include "train/value/self_play.h"
#include "train/value/settings.h"

namespace drop7 {

class ValueLearner : public Learner {
 public:
  // See starting_network(). Throws UserError for bad settings or a bad file.
  explicit ValueLearner(const ValueSettings& settings, const fs::path& init_from = {});

  void train(const Chunk& chunk) override;
  void conclude(int threads) override;
  TrainingTotals totals() const override;
  std::shared_ptr<const Leaf> leaf() const override;
  RunOptions settled_options() const override;
  std::optional<double> learning_rate() const override { return rate_; }
  std::string file_extension() const override { return ".d7n"; }
  std::string save_model(const fs::path& file, const Provenance& provenance) const override;
  void save_checkpoint(const fs::path& file, const Provenance& provenance) const override;
  std::string resume(const fs::path& file) override;

 protected:
  ValueLearner(const ValueSettings& settings, NetworkFile<ValueNetwork> start);

  // At rate_. False if it was stopped before any weight changed.
  virtual bool step(int threads, const std::function<bool()>& should_stop);

  // Ends the one-ply stage of a run that has a `search_share`.
  virtual void begin_search();

  // Plays the next step's moves in those lanes, which can take too long to wait for. False if it
  // was stopped; the lanes can go on from where they are.
  bool play_searched_moves(int threads, const std::function<bool()>& should_stop, int first,
                           int end);
  void play_until(std::uint64_t step, int lane);
  void learn(int lane);
  // Whether so much still waits in the lanes that the run has learned next to nothing.
  bool is_mostly_waiting() const;

  std::string training_state(const std::string& run_state) const;
  std::string take_up(NetworkFile<ValueNetwork> saved, const std::string& name);

  ValueSettings settings_;
  NetworkHistory before_;  // of the network that this run started from
  WeightsOf<ValueNetwork> weights_;
  ValueGradient gradient_;
  std::vector<SelfPlay> lanes_;
  std::optional<SearchPlayer> player_;
  std::uint64_t steps_ = 0;
  float rate_ = 0;

 private:
  // What a resumed run must share with its checkpoint.
  std::string identity() const;
  void learn(int lane, int samples);

  // A lane can be ahead of this.
  std::uint64_t moves_stepped() const { return steps_ * settings_.batch; }
  NetworkHistory history(const Provenance& provenance) const;
};

// For rank 0. The others must be in follow_value_training(), and stay there until dismissed.
std::unique_ptr<Learner> lead_value_training(Ranks& ranks, const ValueSettings& settings,
                                             const fs::path& init_from);
void dismiss_followers(Ranks& ranks);

// The weights and the lanes come from rank 0. Its settings must be these, but for the shape.
void follow_value_training(Ranks& ranks, ValueSettings settings, int threads);

}  // namespace drop7
