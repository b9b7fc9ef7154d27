#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "search/policies.h"
#include "train/checkpoint.h"
#include "train/training_job.h"

namespace drop7 {

// Like "raw lead +1,234 ± 567 in 256 games".
std::string lead_text(const ValidationPoint& point, const ValidationSettings& validation);

// Measures a model against the fair leaf, whose games are played once and kept in the run's folder.
class Validator {
 public:
  // Throws UserError if the search or the judge cannot be made.
  explicit Validator(const TrainingJob& job);

  // All that a margin depends on besides the model. Empty for a run that does not validate.
  const std::string& description() const { return description_; }

  // For a run that goes on: the judge and the beta are those that it began with, even if the
  // built-in ones have changed. Throws UserError if its points were measured in another way.
  void go_on_from(const RunState& state);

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

    std::string sha256() const;
  };

  std::optional<Scores> play(const Policy& policy, const std::string& label,
                             const std::function<bool()>& should_stop) const;
  void take_judge_of(const std::string& stored);
  void describe();
  std::optional<Scores> load_reference() const;
  void save_reference() const;

  const TrainingJob& job_;
  std::shared_ptr<const Policy> fair_;
  LoadedLeaf judge_;
  double beta_ = 0;
  std::string description_;
  std::optional<Scores> reference_;
};

}  // namespace drop7
