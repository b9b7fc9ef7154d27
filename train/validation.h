#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "search/policies.h"
#include "train/run_settings.h"
#include "train/run_state.h"

namespace drop7 {

// Measures a model against the fair leaf, whose games are played once and kept in the run's folder.
class Validator {
 public:
  // Throws UserError if the search or the judge cannot be made.
  explicit Validator(const RunSettings& settings);

  // All that a margin depends on besides the model. Empty for a run that does not validate.
  const std::string& description() const { return description_; }

  // For a run that goes on, with the description that it stored: the judge and the beta are those
  // that it began with, even if the built-in ones have changed.
  void take_judge_of(const std::string& stored);

  // Nothing if it is stopped.
  std::optional<ValidationPoint> measure(std::shared_ptr<const Leaf> leaf, std::uint64_t moves,
                                         const std::function<bool()>& should_stop);

  // The mean score of the model played one ply. Nothing if it is stopped.
  std::optional<double> quick_mean(std::shared_ptr<const Leaf> leaf,
                                   const std::function<bool()>& should_stop) const;

 private:
  struct Scores {
    std::vector<double> raw;
    std::vector<double> deciding;  // the same, or luck-adjusted
  };

  std::optional<Scores> play(const Policy& policy, const std::string& label,
                             const std::function<bool()>& should_stop) const;
  void describe();
  std::optional<Scores> load_reference() const;
  void save_reference() const;

  const RunSettings& settings_;
  std::shared_ptr<const Policy> fair_;
  LoadedLeaf judge_;
  double beta_ = 0;
  std::string description_;
  std::optional<Scores> reference_;
};

}  // namespace drop7
