#include "screen/report.h"

#include <fmt/format.h>

#include "base/text/fields.h"
#include "play/block.h"
#include "train/report.h"

namespace drop7 {
namespace {

// What endless play needs, a move.
constexpr double kEndlessClears = 2.4;
constexpr double kEndlessReveals = 1.4;

constexpr const char* kContrastNote =
    "A contrast is one player's score less another's on the same discs. The bar spans its bounds, "
    "the bootstrap's 5% and 95% quantiles: above zero the candidate is supported, and below it "
    "refuted. A true difference the size of the floor would show half the time. The gate also asks "
    "for a lead in both halves of the games, and no worse bad games. Wins, ties and losses count "
    "the games as played. An adjusted score leaves out what a judge puts down to the discs.";

std::string read_on(std::size_t games, Scores scores) {
  return fmt::format("({}, {} scores)", counted(games, "game"), to_text(scores));
}

std::string sentence_on(const ContrastPlan& plan, const ContrastResult& result, Scores scores) {
  const auto side = [](const std::vector<std::string>& arms) {
    return arms.size() == 1 ? arms[0] : fmt::format("the lead of {} over {}", arms[0], arms[1]);
  };
  const Contrast& contrast = result.of(scores).contrast;
  const std::string games = read_on(contrast.games, scores);
  if (plan.metric != Metric::kScore)
    return fmt::format("{} is {} and {} {}.", plan.name,
                       difference_style(plan.metric)(contrast.mean), to_text(contrast.verdict()),
                       games);
  if (contrast.verdict() == Verdict::kInconclusive)
    return fmt::format("These games {} do not tell {} from {}.", games, side(plan.candidate),
                       side(plan.reference));
  const bool wins = contrast.verdict() == Verdict::kSupported;
  const std::string decision =
      (result.obstacle.empty() ? ", and is " : ", but is ") + decision_text(result.obstacle);
  return fmt::format("{} {} {} by {} points a game {}{}.", side(plan.candidate),
                     wins ? "beats" : "loses to", side(plan.reference),
                     with_commas(std::abs(contrast.mean)), games, wins ? decision : "");
}

// What a reader must know before believing the figures, each under a heading.
std::vector<std::pair<std::string, std::string>> warnings(const Run& run, const Result& result) {
  std::vector<std::pair<std::string, std::string>> all;
  for (const std::string& reason : run.opening.read_before)
    all.emplace_back("Not fresh evidence", reason);
  if (const std::optional<StudyRecord>& study = run.plan.study) {
    if (study->shrink)
      all.emplace_back("Shrunk", fmt::format("the budgets were divided by {}, each down to a "
                                             "floor, so this only shows that the study runs",
                                             with_commas(*study->shrink)));
    for (const std::string& change : study->amendments)
      all.emplace_back("Amended after the study began", change);
  }
  for (const ContrastPlan& contrast : run.plan.design.contrasts) {
    if (const auto attempts = attempts_at(contrast.name, run.opening.attempts); !attempts.empty())
      all.emplace_back("Tried before",
                       fmt::format("{} has {}. The bounds allow for one attempt only",
                                   contrast.name, attempts_text(attempts)));
  }
  if (result.biased()) all.emplace_back("Biased", "the estimates were taken at a stopping bound");
  for (std::size_t i = 0; i < run.arms.size(); ++i) {
    const std::string& name = run.arms[i].name;
    const BlockTotals totals = totals_of(run.arms[i].games);
    if (totals.censored != 0)
      all.emplace_back("Cut short", fmt::format("{} has {} censored at {}", name, totals.censored,
                                                counted(run.plan.design.move_cap, "move")));
    if (totals.forfeited() != 0)
      all.emplace_back(
          "FORFEITED",
          fmt::format("{} made {} illegal and {} incomplete decisions, so no gate passes", name,
                      totals.illegal_decisions, totals.incomplete_decisions));
    if (!run.plan.arms[i].policy.repeatable)
      all.emplace_back("Not repeatable",
                       fmt::format("{} has a mean depth of {:.2f}", name, totals.mean_depth));
    if (!run.is_identified(i))
      all.emplace_back("Not identified", name +
                                             " has answers that vary or went unrecorded, so only "
                                             "its name and hash show who played");
  }
  return all;
}

// Each contrast's raw row, and then any adjusted one.
Table contrast_table(const Run& run, const Result& result) {
  std::vector<NamedContrast> all;
  std::vector<double> reach = {0};
  for (const ContrastResult& contrast : result.contrasts) {
    all.push_back(contrast.raw);
    if (contrast.adjusted) all.push_back(*contrast.adjusted);
  }
  for (const NamedContrast& named : all) {
    const Bounds bounds = named.contrast.bounds.value_or(Bounds{});
    if (named.metric == Metric::kScore)
      reach.insert(reach.end(), {bounds.bootstrap_lower, bounds.bootstrap_upper});
  }
  const Strip strip(reach);
  Table table;
  for (const NamedContrast& named : all) {
    const Contrast& contrast = named.contrast;
    const char* colour = std::array{"good", "bad", "unsure"}[static_cast<int>(contrast.verdict())];
    Row& row = table.emplace_back(contrast_row(named));
    Cell& verdict = *std::ranges::find(row, "verdict", &Cell::key);
    verdict = shown_as(verdict, tag(fmt::format("b class='{}'", colour), verdict.text));
    if (run.plan.judge && named.scores == run.plan.design.decide_by &&
        named.metric == Metric::kScore)
      row[1] = shown_as(row[1], row[1].text + tag("small", "which decide"));
    const Html bar = contrast.bounds && named.metric == Metric::kScore
                         ? strip.interval(contrast.bounds->bootstrap_lower, contrast.mean,
                                          contrast.bounds->bootstrap_upper, colour)
                         : Html();
    row.insert(row.begin() + 1, picture(strip.scale(), bar));
  }
  return table;
}

// Nothing for a single contrast, whose bounds need no correction.
Table corrected_table(const Run& run, const Result& result) {
  Table table;
  const Design& design = run.plan.design;
  for (std::size_t i = 0; i < design.contrasts.size(); ++i) {
    if (design.family_of(design.contrasts[i]) > 1)
      table.push_back(corrected_row(result.contrasts[i].of(design.decide_by)));
  }
  return table;
}

std::string corrected_heading(const Run& run) {
  return fmt::format("Corrected for reading {} contrasts at once", run.plan.design.family_of({}));
}

Row arm_cells(const Run& run, std::size_t arm) {
  const std::string& name = run.arms[arm].name;
  return {shown_as({"", "arm", name}, keyed(arm, name)),
          minor_cell({"", "policy", run.plan.arms[arm].policy_name}),
          {"", "games", run.arms[arm].games.size()}};
}

Table score_table(const Run& run) {
  std::vector<double> reach = {0};
  for (const ArmGames& arm : run.arms)
    std::ranges::copy(scores_of(arm.games), std::back_inserter(reach));
  const Strip strip(reach);
  Table table;
  for (const ArmGames& arm : run.arms) {
    const std::vector<double> scores = scores_of(arm.games);
    const char* fitted = arm.beta_rule == BetaRule::kFixed ? "" : " fitted";
    table.push_back(
        arm_cells(run, table.size()) +
        Row{picture(strip.scale(), strip.histogram(scores, series_colour(table.size()))),
            figure("raw score", mean_and_error_text(scores)),
            figure("adjusted", arm.beta ? mean_and_error_text(adjusted_scores_of(arm.games)) : ""),
            minor_cell(figure("beta", arm.beta ? fmt::format("{}{}", *arm.beta, fitted) : "")),
            only_on_page({"", "raw lower quartile", quantile_of(scores, 0.25)}),
            only_on_page({"", "median", quantile_of(scores, 0.5)}),
            only_on_page({"", "upper quartile", quantile_of(scores, 0.75)})});
  }
  return table;
}

Row rate_cells(const Run& run, std::size_t arm) {
  const BlockTotals totals = totals_of(run.arms[arm].games);
  const auto bar = [&](double rate, double endless) {
    const Strip strip({0, endless});
    return picture(strip.scale(), strip.bar(rate, endless, series_colour(arm)));
  };
  return {{"", "moves", totals.moves_per_game, decimals<1>},
          {"", "clears", totals.clears_per_move, decimals<3>},
          bar(totals.clears_per_move, kEndlessClears),
          {"", "reveals", totals.reveals_per_move, decimals<3>},
          bar(totals.reveals_per_move, kEndlessReveals),
          {"", "ms a move", totals.wall_ms_per_move, decimals<3>},
          only_on_page({"", "work a move", totals.work_per_move}),
          minor_cell(only_on_page({"", "depth", totals.mean_depth, decimals<1>}))};
}

Html record_section(const Run& run) {
  const Plan& plan = run.plan;
  const auto model = [](const PolicyInfo& policy) {
    return tag("small", tag("code", policy.model_sha256));
  };
  std::vector<Fact> facts = {{"Seeds", tag("code", to_text(plan.seeds))},
                             {"Move cap", with_commas(plan.design.move_cap)},
                             {"Opened", run.opening.time},
                             {"Program and rules", run.opening.fingerprints.program + ", " +
                                                       run.opening.fingerprints.rules},
                             {"Preregistration, SHA-256", tag("code", run.opening.plan_sha256)}};
  if (plan.study) facts.emplace_back("Study's plan, SHA-256", tag("code", plan.study->sha256));
  for (const ArmPlan& arm : plan.arms) {
    const std::string beta = arm.beta ? ", beta " + to_text(arm.beta_rule) : "";
    facts.emplace_back("Arm " + arm.name, arm.policy_name + beta + model(arm.policy));
  }
  if (plan.judge) facts.emplace_back("Judge of luck", plan.judge->name + model(*plan.judge));
  Html checks = tag("summary", fmt::format("{} passed", run.opening.checks.size()));
  for (const std::string& check : run.opening.checks) checks += tag("small", check);
  facts.emplace_back("Checks", tag("details", checks));
  return section("Record", {}, fact_list(facts));
}

}  // namespace

std::vector<ChartPoint> survival_curve(std::span<const GameRecord> games) {
  std::vector<std::pair<int, bool>> exits;  // the move, and whether the game was cut short
  for (const GameRecord& game : games)
    exits.emplace_back(game.moves, game.censored || game.forfeited());
  std::ranges::sort(exits);
  std::vector<ChartPoint> curve = {{0, 100}};
  for (std::size_t i = 0; i < exits.size(); ++i) {
    const ChartPoint corner{static_cast<double>(exits[i].first), curve.back().y};
    if (corner.x != curve.back().x) curve.insert(curve.end(), 2, corner);
    if (!exits[i].second) curve.back().y *= 1 - 1.0 / static_cast<double>(exits.size() - i);
  }
  return curve;
}

std::string screen_answer(const Run& run, const Result& result) {
  const Design& design = run.plan.design;
  std::vector<std::string> sentences;
  for (std::size_t i = 0; const ContrastPlan& contrast : design.contrasts) {
    if (contrast.role == Role::kPrimary || design.family_of({}) == 0)
      sentences.push_back(sentence_on(contrast, result.contrasts[i], design.deciding(contrast)));
    ++i;
  }
  for (const auto& [target, scores, obstacle] : result.targets)
    sentences.push_back(fmt::format("{} {} its target {}.", target.arm,
                                    obstacle.empty() ? "meets" : "misses",
                                    read_on(scores.games, Scores::kRaw)));
  for (const ArmGames& arm : run.arms) {
    if (result.contrasts.empty() && result.targets.empty())
      sentences.push_back(fmt::format("{} scores {} points a game {}.", arm.name,
                                      mean_and_error_text(scores_of(arm.games)),
                                      read_on(arm.games.size(), Scores::kRaw)));
  }
  if (!run.opening.fresh())
    sentences.emplace_back("The seeds were used before, so this is not fresh evidence.");
  return join(sentences, " ");
}

std::string screen_text(const Run& run, const Result& result) {
  constexpr std::size_t kShownDigits = 12;
  const Design& design = run.plan.design;
  std::string text;
  for (const std::string& line : {design.name, design.question})
    text += line.empty() ? "" : line + '\n';
  text +=
      fmt::format("Plan {}, seeds {}, {}\n", run.opening.plan_sha256.substr(0, kShownDigits),
                  to_text(run.plan.seeds), run.opening.fresh() ? "fresh" : "NOT FRESH EVIDENCE");
  if (const std::optional<PolicyInfo>& judge = run.plan.judge) {
    text += fmt::format("Luck judged {}by {}; the {} scores decide\n",
                        design.judge_depth == 2 ? "two plies deep " : "",
                        trim(judge->name + ' ' + judge->model_sha256.substr(0, kShownDigits)),
                        to_text(design.decide_by));
  }
  for (const auto& [heading, warning] : warnings(run, result))
    text += fmt::format("{}: {}\n", heading, warning);
  const auto add = [&](const Table& table, const std::string& title = {}) {
    if (!table.empty()) text += '\n' + title + table_text(table);
  };
  if (run.plan.study) text += study_text(*run.plan.study);
  Table arms = score_table(run);
  for (std::size_t arm = 0; arm < arms.size(); ++arm) arms[arm] = arms[arm] + rate_cells(run, arm);
  add(arms);
  add(target_table(result));
  add(contrast_table(run, result));
  add(corrected_table(run, result), corrected_heading(run) + '\n');
  add(replicate_table(run, result), "The bounds count the noise of training too\n");
  add(stage_table(run, result));
  if (!result.contrasts.empty()) text += '\n';
  for (const ContrastResult& contrast : result.contrasts)
    text += fmt::format("{}: {}\n", contrast.raw.name, decision_text(contrast.obstacle));
  return text;
}

Page screen_report(const Run& run, const Result& result, const fs::path& folder) {
  Html body;
  for (const auto& [heading, warning] : warnings(run, result))
    body += tag("p class='warning'", tag("b", heading + ": ") + warning + ".");
  Table rates;
  std::vector<Curve> survival;
  for (const ArmGames& arm : run.arms) {
    rates.push_back(arm_cells(run, rates.size()) + rate_cells(run, rates.size()));
    survival.push_back({fmt::format("{} ({})", arm.name, counted(arm.games.size(), "game")),
                        survival_curve(arm.games)});
  }
  body += section("Contrasts", kContrastNote, html_table(contrast_table(run, result)));
  body += section(corrected_heading(run), "These bounds hold for all of them together.",
                  html_table(corrected_table(run, result)));
  body += section("Replicates",
                  "These models were trained several times. The bounds above are widened to count "
                  "how much the runs differ.",
                  html_table(replicate_table(run, result)));
  if (run.plan.study) body += study_sections(*run.plan.study, folder);
  body += section("Targets", {}, html_table(target_table(result)));
  body += section("Sequential test",
                  "A stage stops as soon as its ratio, the evidence for a gain, passes a bound.",
                  html_table(stage_table(run, result)));
  body += section("Scores",
                  "An arm is one player. The bars are its raw scores, and the dashed line is their "
                  "mean. Means are given ± one standard error.",
                  html_table(score_table(run)));
  body += section("Survival", {}, chart("Per cent of games still going, by moves", survival));
  body += section(
      "Rates and cost",
      fmt::format(
          "A clear is a disc that pops, and a reveal a cover that gives way. Endless play needs {} "
          "and {} a move: the dashed lines. Work counts the moves simulated and the boards valued.",
          kEndlessClears, kEndlessReveals),
      html_table(rates));
  const Design& design = run.plan.design;
  const char* seeds = run.opening.fresh() ? " The seeds are fresh." : "";
  return {design.name.empty() ? "A paired screen" : design.name,
          screen_answer(run, result) + seeds + tag("small", design.question),
          body + record_section(run)};
}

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
