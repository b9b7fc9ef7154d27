#include "screen/records/study_record.h"

#include "screen/records/publish.h"

namespace drop7 {

void describe(Keys& keys, ModelRecord& model) {
  keys("name", model.name);
  keys("file", model.file);
  keys("sha256", model.sha256);
  keys("recipe", model.recipe);
  keys("from", model.from);
  keys("from_sha256", model.from_sha256);
  keys("moves", model.moves);
  keys("lead", model.lead);
  keys("lead_error", model.lead_error);
  if (keys.is_reading() && !is_publishable_path(model.file))
    throw UserError(in_quotes(model.file) + " is not a path within the folder");
}

void describe(Keys& keys, Rival& rival) {
  keys("name", rival.name);
  keys("values", rival.values);
  keys("mean", rival.mean);
  keys("standard_error", rival.standard_error);
}

void describe(Keys& keys, ArmChoice& choice) {
  keys("name", choice.name);
  keys("arms", choice.arms);
  keys("by", choice.by);
  keys("seeds", choice.seeds);
  keys("scores", choice.scores);
  keys("rivals", choice.rivals);
  if (keys.is_reading() && choice.rivals.empty()) throw UserError("a choice has no rivals");
}

void describe(Keys& keys, StudyRecord& study) {
  keys("sha256", study.sha256);
  keys("shrink", study.shrink);
  keys("amendments", study.amendments);
  keys("models", study.models);
  keys("choices", study.choices);
}

const ArmChoice* StudyRecord::choice_of(const std::string& arm) const {
  for (const ArmChoice& choice : choices) {
    if (std::ranges::count(choice.arms, arm) != 0) return &choice;
  }
  return nullptr;
}

}  // namespace drop7
