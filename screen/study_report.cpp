#include "screen/study_report.h"

#include <fmt/format.h>

#include "base/text/fields.h"
#include "train/report.h"

namespace drop7 {
namespace {

// Like "train tables, layout cols,phase=none, moves 1000".
std::string recipe_text(const Node& recipe) {
  std::vector<std::string> words;
  for (const Node& setting : recipe.members()) {
    if (setting.key() == "from") continue;
    const bool is_table = setting.kind() == Node::Kind::kTable;
    words.push_back(fmt::format("{} {}", setting.key(),
                                is_table ? '(' + recipe_text(setting) + ')' : typed_text(setting)));
  }
  return join(words, ", ");
}

Table model_table(const StudyRecord& study) {
  constexpr std::size_t kShownDigits = 12;
  Table table;
  for (const ModelRecord& model : study.models) {
    const std::string lead = model.lead ? signed_with_commas(*model.lead) + " ± " +
                                              with_commas(model.lead_error.value_or(0))
                                        : "";
    table.push_back({{"", "model", model.name},
                     minor_cell(only_on_page({"", "recipe", recipe_text(model.recipe)})),
                     {"", "from", model.from},
                     figure("moves", model.moves != 0 ? with_commas(model.moves) : ""),
                     figure("lead in validation", lead),
                     {"", "file", model.file},
                     minor_cell({"", "SHA-256", model.sha256.substr(0, kShownDigits)})});
  }
  return table;
}

std::string choice_sentence(const ArmChoice& choice) {
  const bool is_alone = choice.arms == std::vector{choice.name};
  return fmt::format("{} was chosen {} on {}, by {} scores{}", choice.name,
                     choice.by == ChosenBy::kGames ? "in a cohort of its own" : "by validation",
                     to_text(choice.seeds), to_text(choice.scores),
                     is_alone ? "" : ", for " + join(choice.arms, "; "));
}

Table rival_table(const ArmChoice& choice) {
  Table table;
  for (const Rival& rival : choice.rivals) {
    table.push_back({{"", "rival", rival.name},
                     figure(choice.by == ChosenBy::kGames ? "score" : "lead",
                            with_commas(rival.mean) + " ± " + with_commas(rival.standard_error)),
                     {"", "chosen", &rival == &choice.winner()}});
  }
  return table;
}

}  // namespace

std::string study_text(const StudyRecord& study) {
  std::string text = study.models.empty() ? "" : '\n' + table_text(model_table(study));
  for (const ArmChoice& choice : study.choices)
    text += fmt::format("\n{}\n{}", choice_sentence(choice), table_text(rival_table(choice)));
  return text;
}

Html study_sections(const StudyRecord& study, const fs::path& folder) {
  Html choices;
  for (const ArmChoice& choice : study.choices)
    choices += tag("p", choice_sentence(choice) + '.') + html_table(rival_table(choice));
  std::vector<RunHistory> runs;
  std::vector<std::string> names;
  for (const ModelRecord& model : study.models) {
    const fs::path run = (folder / model.file).parent_path();
    if (folder.empty() || !holds_training_log(run)) continue;
    runs.push_back(read_progress_log(run / kProgressLogName));
    names.push_back(model.name);
  }
  return section("Choices",
                 "Only the winner of each entered the screen. A winner's figure here flatters it, "
                 "so the screen played other seeds.",
                 choices) +
         section("Models", "The study made these, in this order, before any game of the screen.",
                 html_table(model_table(study))) +
         training_curves(runs, names);
}

}  // namespace drop7
