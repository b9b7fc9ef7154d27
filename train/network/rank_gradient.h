// One step of a network on several ranks. Each gathers the gradient of its own slices, and keeps
// the optimiser's state for its own parts of the rows. Two exchanges carry the touched rows alone:
// their gradients to their keepers, and their new weights to all. Every rank updates the head
// alike.
#pragma once

#include <string>
#include <vector>

#include "base/runtime/ranks.h"
#include "train/network/batch_gradient.h"

namespace drop7 {

class RankGradient {
 public:
  // Throws UserError for more ranks than slices.
  explicit RankGradient(Ranks& ranks);

  // A rank's slices, and its parts of the rows, run from its first to the next rank's.
  int first_of(int rank) const { return rank * kBatchSlices / ranks_.count(); }

  // Called twice, with 0 and 1, to do half of some other work while an exchange is under way. It
  // may read the network, and should call `poll` often.
  using Meanwhile = std::function<void(int half, const std::function<void()>& poll)>;

  // In place of gradient.apply(), on every rank.
  void apply(BatchGradient& gradient, NetworkWeights& weights, const Rates& rates,
             std::uint64_t step, int threads, const Meanwhile& meanwhile);

  // The optimiser's state for a rank's rows.
  void write_state(const NetworkWeights& weights, ByteSink& out) const;
  void read_state(int rank, NetworkWeights& weights, ByteSource& in) const;

 private:
  void send_gradients(BatchGradient& gradient, const NetworkWeights& weights, int threads);
  void update(NetworkWeights& weights, const Rates& rates, std::uint64_t step, int threads);
  void update_part(int part, std::vector<std::string_view> arrived, NetworkWeights& weights,
                   const Rates& rates);
  void take_rows(NetworkWeights& weights);

  Ranks& ranks_;
  Exchange exchange_;
  std::vector<std::string> parts_;  // a row's number and the row, again and again
  std::vector<float> head_;
  std::string sent_;
};

}  // namespace drop7
