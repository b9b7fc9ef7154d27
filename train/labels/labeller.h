// Labelling: the tree search plays games, and every board that it expands is kept with its values.
#pragma once

#include "play/cluster.h"
#include "search/spec.h"
#include "train/labels/label_file.h"

namespace drop7 {

struct LabelPlan {
  PolicySpec policy;  // from as_teacher()
  SeedRange seeds{};
  int move_cap = kDefaultMoveCap;
  int threads = 1;  // changes no label
  bool allow_protected_seeds = false;
  std::optional<PolicyInfo> record{};  // of a run that goes on, whose words for the labeller stay
};

// Every member throws UserError.
class Labeller {
 public:
  explicit Labeller(LabelPlan plan);

  const LabelSource& source() const { return source_; }
  // Goes on from what `partial` holds, and in the end moves it to `path`. Throws Interrupted if it
  // is stopped.
  LabelSummary write(const fs::path& partial, const fs::path& path,
                     const Cluster& cluster = {}) const;
  // For the other ranks.
  void follow(const Cluster& cluster) const { cluster.follow(order(), player(), plan_.threads); }

 private:
  GamePlayer player() const;
  std::string order() const;

  LabelPlan plan_;
  LabelSource source_;
  std::shared_ptr<const Leaf> leaf_;
  TreeSettings settings_;
};

}  // namespace drop7
