// What a study did before its screen: the models that it made, and the arms that it chose. It is
// part of the screen's plan, so it holds no absolute path and no time.
#pragma once

#include "stats/summary.h"

namespace drop7 {

struct ModelRecord {
  std::string name;
  std::string file{};  // within the study's folder
  std::string sha256{};
  Node recipe = Node::table();  // its settings, with hashes in place of files
  std::string from{};           // the model that it started from, if any
  std::string from_sha256{};
  std::uint64_t moves = 0;  // that it had learned when it was saved
  // Of its frozen validation point, if it has one: the lead over the fair leaf.
  std::optional<double> lead{};
  std::optional<double> lead_error{};
};
void describe(Keys& keys, ModelRecord& model);

// One of the players that an arm was chosen from.
struct Rival {
  std::string name;
  Node values = Node::table();  // what the arm's lists gave it, like {"blend": 0.5}
  double mean = 0;              // a score, or in validation a lead
  double standard_error = 0;
};

enum class ChosenBy { kGames, kValidation };
inline std::vector<std::string> names_of(ChosenBy /*by*/) { return {"games", "validation"}; }

struct ArmChoice {
  std::string name;                 // of the [[arm]]
  std::vector<std::string> arms{};  // those of the screen that play the winner
  ChosenBy by = ChosenBy::kGames;
  SeedRange seeds{};
  Scores scores = Scores::kRaw;
  std::vector<Rival> rivals{};  // never none

  // The first with the greatest mean.
  const Rival& winner() const { return *std::ranges::max_element(rivals, {}, &Rival::mean); }
};

struct StudyRecord {
  std::string sha256;  // of the plan in study.json
  std::optional<double> shrink{};
  std::vector<std::string> amendments{};  // a line for each change of that plan after work began
  std::vector<ModelRecord> models{};
  std::vector<ArmChoice> choices{};

  // Null for an arm that was not chosen.
  const ArmChoice* choice_of(const std::string& arm) const;
};
void describe(Keys& keys, StudyRecord& study);

}  // namespace drop7
