// An experiment file as it was typed. It is a *study* if it makes models, chooses among players or
// is shrunk. Once its models are made and its choices known, each arm is one player, and it is an
// Experiment like any other. Everything here throws UserError, naming the file and the line.
#pragma once

#include "screen/experiment.h"
#include "study/models/model.h"

namespace drop7 {

struct Study {
  // A policy, with the replicates of the model that it plays, if any.
  struct Player {
    Node table;
    Node values;  // what sets it apart from its rivals
    std::vector<std::size_t> runs{};
  };
  struct Arm {
    std::string entry;           // the name of its [[arm]]
    std::string name;            // the same, and the values that its lists gave it
    Node values;                 // those
    std::vector<Player> rivals;  // one, unless it is chosen
    std::optional<std::size_t> choice{};

    // Of the screen's arms: one for each replicate.
    std::vector<std::string> names() const;
  };

  fs::path file;
  std::string text{};  // as it was saved
  std::optional<double> shrink{};
  Node root{};  // without its models, and with its contrasts and targets for single arms
  std::vector<Model> models{};
  std::vector<Arm> arms{};
  std::vector<ArmChoice> choices{};  // their rivals have no figures yet, and a cohort only its size
  std::vector<SeedRange> tuned_on{};

  bool has_steps() const { return !models.empty() || !choices.empty() || shrink; }
  // The first arm that the choice is made for.
  const Arm& arm_of(std::size_t choice) const;

  // `files` are those of the models, and absolute. An arm that is chosen plays its first rival if
  // there is no record.
  Experiment screen(const std::vector<fs::path>& files,
                    const std::optional<StudyRecord>& record = {}) const;
  // All the rivals of a choice, each replicate an arm, on the choice's seeds.
  Node cohort_document(std::size_t choice, const std::vector<fs::path>& files) const;
  Experiment cohort(std::size_t choice, const std::vector<fs::path>& files) const;
};

Study read_study(const fs::path& file, std::optional<double> shrink = {});
// Takes clean text (see base/text/text.h).
Study parse_study(std::string_view text, const fs::path& file, std::optional<double> shrink = {});

// The file, with a contrast or a target for each arm where it names an [[arm]] that has lists. An
// arm whose setting is in the other side's list meets only the arm with that value, so lists of
// depths give a contrast at each depth. Throws UserError, naming the line.
Node for_single_arms(Node root, const std::vector<Study::Arm>& arms);

}  // namespace drop7
