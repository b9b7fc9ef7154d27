// The settings of value training, and the network that a run begins with.
#pragma once

#include <optional>
#include <string>

#include "drop7/seeds.h"
#include "search/policies.h"
#include "train/checkpoint.h"
#include "train/network/network_learner.h"
#include "train/training_job.h"
#include "train/value/gradient.h"

namespace drop7 {

enum class Targets : std::uint8_t {
  kPlayed,    // the one-ply value of the column that the search played
  kSearch,    // the search's own value of it
  kExpanded,  // the tree search's values of every board that it expands, for all seven discs
};
// As `--targets` spells them, in that order.
std::vector<std::string> target_names();

// Training on a search's games.
struct SearchTraining {
  PolicySpec policy{};
  Targets targets = Targets::kPlayed;
  int visited = 0;  // boards to learn, for each move, of those that the search values
};

struct ValueSettings {
  // Of the starting network, or the usual ones, unless they are set.
  std::optional<int> width{};
  std::optional<int> pairs{};
  std::vector<std::string> inputs{};  // to add, if the starting network lacks them
  SeedRange seeds = kUsualTrainingSeeds;
  int move_cap = kDefaultMoveCap;
  int batch = 2048;  // moves played, and samples learned, in a step; a multiple of kBatchSlices
  int pool = 32768;  // samples that wait, shuffled, before any is learned
  double learning_rate = 5e-4;
  double decay_share = 0.7;  // the rate falls over this last share of the budget
  double lambda = 0.5;
  std::optional<SearchTraining> search{};  // else the games are played one ply deep
  // Without `search`: the last share of the budget, in which the tree search takes over to teach.
  double search_share = 0;
  const Checkpoint* resumed = nullptr;  // if the starting network is this run's checkpoint

  bool learns_expanded() const { return search && search->targets == Targets::kExpanded; }
};

// The design, batch, pool and stages of a network for the tree search, given so much time.
ValueSettings settings_for_time(double seconds, int threads);

// The one in `init_from`, the built-in one if that is `best`, or a new one if it is empty; in the
// design that the settings ask for. The settings then hold its whole design. Throws UserError.
NetworkFile<ValueNetwork> starting_network(ValueSettings& settings, const fs::path& init_from,
                                           bool needs_error);

class ValueNetworkLearner : public NetworkLearner<ValueNetwork> {
 public:
  std::shared_ptr<const Leaf> leaf() const final;
  Node notes() const override;

 protected:
  ValueNetworkLearner(const ValueSettings& settings, NetworkFile<ValueNetwork> start);

  // Sets rate_ for the next step. It is level, and then falls in a straight line to 2%. It rises
  // over the first steps that learn, in which Adam's estimates are too rough to trust. It also
  // rises slowly after a budget is raised, since a sudden rise undoes much of a network's training.
  void schedule_rate(double share_spent, double steps_learned);

  // The step sizes that rate_ stands for.
  Rates rates() const;
  // The flags that would give its design, for the recipe.
  std::string design_flags() const;

  ValueSettings settings_;
  ValueGradient gradient_;
  double rate_share_;  // how much of the learning rate the last step had, apart from the warm-up

 private:
  // The steps of the features' rows and of the factors' rows, as multiples of the learning rate.
  std::array<float, 2> step_sizes_;
};

}  // namespace drop7
