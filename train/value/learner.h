// Self-play TD(λ) for the value network. Each step has two phases, both spread over every thread:
// the slices play and gather a gradient, then the parts apply it. With a budget in moves, any
// number of threads on any processor trains the same network.
#pragma once

#include <memory>

#include "base/runtime/ranks.h"
#include "train/value/search_player.h"
#include "train/value/self_play.h"
#include "train/value/settings.h"

namespace drop7 {

// Whether the run plays the tree search with its own network, which must then predict its errors.
bool needs_error(const ValueSettings& settings);

class ValueLearner : public ValueNetworkLearner {
 public:
  // Both throw UserError. The second begins from starting_network().
  ValueLearner(const ValueSettings& settings, NetworkFile<ValueNetwork> start);
  explicit ValueLearner(ValueSettings settings, const fs::path& init_from = {})
      : ValueLearner(settings, starting_network(settings, init_from, needs_error(settings))) {}

  void train(const Chunk& chunk) override;
  void conclude(int threads) override;
  TrainingTotals totals() const override;
  Node sources() const override;
  Node notes() const override;

 protected:
  // At rate_. False if it was stopped before any weight changed.
  virtual bool step(int threads, const std::function<bool()>& should_stop);

  // Ends the one-ply stage of a run that has a `search_share`.
  virtual void begin_search();

  // Plays the next step's moves in those slices, which can take too long to wait for. False if it
  // was stopped; the slices can go on from where they are.
  bool play_searched_moves(int threads, const std::function<bool()>& should_stop, int first,
                           int end);
  void play_until(std::uint64_t step, int slice);
  void learn(int slice);
  // Whether so much still waits in the slices that the run has learned next to nothing.
  bool is_mostly_waiting() const;

  std::vector<SelfPlay> slices_;
  std::optional<SearchPlayer> player_;

 private:
  void add_run_to(NetworkHistory& history,
                  const std::vector<SeedRange>& validated_on) const override;
  void write_samples(ByteSink& out) const override;
  void read_samples(ByteSource& in) override;
  void learn(int slice, int samples);

  // A slice can be ahead of this.
  std::uint64_t moves_stepped() const { return steps_ * settings_.batch; }
};

// For rank 0. The others must be in follow_value_training(), and stay there until dismissed.
// `record` is passed to them.
std::unique_ptr<Learner> lead_value_training(Ranks& ranks, const ValueSettings& settings,
                                             NetworkFile<ValueNetwork> start, Node record);
void dismiss_followers(Ranks& ranks);

// The weights, the slices and the record of the settings come from rank 0.
void follow_value_training(Ranks& ranks, ValueSettings (*settings_from)(const Node& record),
                           int threads);

}  // namespace drop7
