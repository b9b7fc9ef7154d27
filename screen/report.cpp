#include "screen/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text/text.h"
#include "play/block.h"
#include "stats/summary.h"

namespace drop7 {
namespace {

using Rows = std::vector<std::vector<Html>>;

// What endless play needs, a move.
constexpr double kEndlessClears = 2.4;
constexpr double kEndlessReveals = 1.4;

constexpr const char* kContrastNote =
    "A contrast is one player's score less another's on the same discs. The bar spans its bounds, "
    "the bootstrap's 5% and 95% quantiles: above zero the candidate is supported, and below it "
    "refuted. A true difference the size of the floor would show half the time. The gate also asks "
    "for a lead in both halves of the games, and no worse bad games.";

const char* colour_of(Verdict verdict) {
  if (verdict == Verdict::kInconclusive) return "unsure";
  return verdict == Verdict::kSupported ? "good" : "bad";
}

std::string sentence_on(const ContrastPlan& plan, const ContrastResult& result, Scores scores) {
  const auto side = [](const std::vector<std::string>& arms) {
    return arms.size() == 1 ? arms[0] : fmt::format("the lead of {} over {}", arms[0], arms[1]);
  };
  const Contrast& contrast = result.of(scores).contrast;
  if (contrast.verdict() == Verdict::kInconclusive)
    return fmt::format("These games do not tell {} from {}.", side(plan.candidate),
                       side(plan.reference));
  return fmt::format("{} {} {} by {} points a game{}.", side(plan.candidate),
                     contrast.verdict() == Verdict::kSupported ? "beats" : "loses to",
                     side(plan.reference), with_commas(std::abs(contrast.mean)),
                     contrast.verdict() == Verdict::kRefuted ? ""
                     : result.obstacle.empty()               ? ", and is adopted"
                                               : ", but is not adopted, as " + result.obstacle);
}

Html warnings(const Run& run, const Result& result) {
  Html all;
  const auto warn = [&](const std::string& heading, const std::string& text) {
    all += tag("p class='warning'", tag("b", heading + ". ") + text);
  };
  if (!run.opening.fresh()) warn("Not fresh evidence", join(run.opening.read_before, "; "));
  for (const ContrastPlan& contrast : run.plan.design.contrasts) {
    if (const auto attempts = attempts_at(contrast.name, run.opening.attempts); !attempts.empty()) {
      warn("Tried before", fmt::format("{}: {}. The bounds allow for one attempt only.",
                                       contrast.name, attempts_text(attempts)));
    }
  }
  for (std::size_t arm = 0; arm < run.arms.size(); ++arm) {
    if (!run.is_identified(arm))
      warn("Not identified",
           run.arms[arm].name +
               " has no recorded answers, so only its name and hash show who played.");
  }
  if (result.biased()) warn("Biased estimates", "They were taken where a sequential test stopped.");
  for (const ArmGames& arm : run.arms) {
    const BlockTotals totals = totals_of(arm.games);
    if (totals.forfeited() == 0) continue;
    warn("Forfeited games",
         fmt::format("{} made {} illegal and {} incomplete decisions, so no gate passes.", arm.name,
                     totals.illegal_decisions, totals.incomplete_decisions));
  }
  return all;
}

std::vector<Html> contrast_row(const ContrastResult& result, Scores scores, bool decides,
                               const Strip& strip) {
  const auto& [name, contrast, gate] = result.of(scores);
  const char* colour = colour_of(contrast.verdict());
  std::vector<Html> row = {
      tag("b", name) + tag("small", fmt::format("{} wins, {} ties, {} losses", contrast.wins,
                                                contrast.ties, contrast.losses)),
      {},
      contrast.games == 0 ? "–" : signed_with_commas(contrast.mean),
      "–",
      tag(fmt::format("b class='{}'", colour), to_text(contrast.verdict())) +
          tag("small", "gate " + to_text(gate))};
  if (const auto& bounds = contrast.bounds) {
    row[1] =
        strip.interval(bounds->bootstrap_lower, contrast.mean, bounds->bootstrap_upper, 0, colour);
    row[2] += tag("small", "floor " + with_commas(contrast.floor));
    row[3] = signed_with_commas(bounds->bootstrap_lower) + " to " +
             signed_with_commas(bounds->bootstrap_upper) +
             tag("small", "t bound " + signed_with_commas(bounds->t_lower));
  }
  if (contrast.corrected && verdict_of(contrast.corrected) != contrast.verdict()) {
    row[4] +=
        tag("small", to_text(verdict_of(contrast.corrected)) + " once corrected for multiplicity");
  }
  if (decides) {
    row[4] += tag("small", result.obstacle.empty() ? "adopted" : "not adopted: " + result.obstacle);
  }
  return row;
}

Html contrast_section(const Run& run, const Result& result, Scores scores) {
  if (result.contrasts.empty()) return {};
  std::vector<double> reach = {0};
  for (const ContrastResult& contrast : result.contrasts) {
    if (const auto& bounds = contrast.of(scores).contrast.bounds) {
      reach.insert(reach.end(), {bounds->bootstrap_lower, bounds->bootstrap_upper});
    }
  }
  const Strip strip(Axis{reach});
  const bool decides = scores == run.plan.design.decide_by;
  Rows rows = {{"Candidate less reference", strip.scale(), "Mean", "Bounds", "Verdict"}};
  for (const ContrastResult& contrast : result.contrasts)
    rows.push_back(contrast_row(contrast, scores, decides, strip));
  std::string heading = "Contrasts";
  if (run.plan.judge) {
    heading += fmt::format(" of {} scores{}", scores == Scores::kRaw ? "raw" : "luck-adjusted",
                           decides ? ", which decide" : "");
  }
  return section(
      heading,
      trim(std::string(decides ? kContrastNote : "") +
           (scores == Scores::kRaw
                ? ""
                : " A luck-adjusted score leaves out what a judge puts down to the discs.")),
      html_table(rows, "llrrl"));
}

Html stage_section(const Result& result) {
  if (result.stages.empty()) return {};
  Rows rows = {{"Stage", "Seeds", "Log-likelihood ratio", "Stopping bounds", "Outcome"}};
  for (const auto& [counted, test] : result.stages) {
    rows.push_back(
        {test.rule().name, tag("code", to_text(counted)),
         fmt::format("{:+.3f}", test.log_likelihood_ratio()),
         fmt::format("{:+.3f} and {:+.3f}", test.rule().lower_bound(), test.rule().upper_bound()),
         tag("b", to_text(test.outcome()))});
  }
  return section("Sequential test",
                 "A stage stops as soon as its ratio, the evidence for a gain, passes a bound.",
                 html_table(rows, "llrrl"));
}

Html score_section(const Run& run) {
  std::vector<double> reach = {0};
  for (const ArmGames& arm : run.arms) {
    for (const double score : scores_of(arm.games)) reach.push_back(score);
  }
  const Strip strip(Axis{reach});
  Rows rows = {{"Arm", strip.scale(), "Mean", "Lower quartile", "Median", "Upper quartile"}};
  for (std::size_t i = 0; i < run.arms.size(); ++i) {
    const ArmGames& arm = run.arms[i];
    const std::vector<double> scores = scores_of(arm.games);
    const Html adjusted =
        arm.beta ? tag("small", "adjusted " + mean_and_error_text(adjusted_scores_of(arm.games)))
                 : Html();
    rows.push_back({keyed(i, arm.name), strip.histogram(scores, series_colour(i)),
                    mean_and_error_text(scores) + adjusted});
    for (const double p : {0.25, 0.5, 0.75})
      rows.back().emplace_back(with_commas(quantile_of(scores, p)));
  }
  return section("Scores",
                 "An arm is one player. These are its raw scores; the dashed line is its mean, "
                 "given ± one standard error.",
                 html_table(rows, "llrrrr"));
}

Html survival_section(const Run& run) {
  std::vector<double> lengths = {0};
  for (const ArmGames& arm : run.arms) {
    for (const GameRecord& game : arm.games) lengths.push_back(game.moves);
  }
  Chart chart(Axis{lengths}, Axis({0, 100}));
  Html legend;
  for (std::size_t i = 0; i < run.arms.size(); ++i) {
    chart.line(survival_curve(run.arms[i].games), series_colour(i));
    legend += keyed(i, run.arms[i].name) + " ";
  }
  return section(
      "Survival", "The per cent of games still going.",
      chart.svg("Each arm's survival curve", "moves") + tag("div class='legend'", legend));
}

Html rate_section(const Run& run) {
  const Strip clears(Axis({0, kEndlessClears}));
  const Strip reveals(Axis({0, kEndlessReveals}));
  Rows rows = {{"Arm", "Clears", clears.scale(), "Reveals", reveals.scale(), "Moves a game",
                "ms a move", "Work a move"}};
  for (std::size_t i = 0; i < run.arms.size(); ++i) {
    const BlockTotals totals = totals_of(run.arms[i].games);
    const std::string colour = series_colour(i);
    const Html censored =
        totals.censored == 0 ? Html() : tag("small", fmt::format("{} censored", totals.censored));
    rows.push_back({keyed(i, run.arms[i].name), fmt::format("{:.3f}", totals.clears_per_move),
                    clears.bar(totals.clears_per_move, kEndlessClears, colour),
                    fmt::format("{:.3f}", totals.reveals_per_move),
                    reveals.bar(totals.reveals_per_move, kEndlessReveals, colour),
                    fmt::format("{:.1f}", totals.moves_per_game) + censored,
                    fmt::format("{:.3f}", totals.wall_ms_per_move),
                    with_commas(totals.work_per_move) +
                        tag("small", fmt::format("depth {:.1f}", totals.mean_depth))});
  }
  return section(
      "Rates and cost",
      fmt::format(
          "A clear is a disc that pops, and a reveal a cover that gives way. Endless play needs {} "
          "and {} a move: the dashed lines. Work counts the moves simulated and the boards valued.",
          kEndlessClears, kEndlessReveals),
      html_table(rows, "lrlrlrrr"));
}

Html identity(const std::string& label, const PolicyInfo& policy, const std::string& more = {}) {
  const Html hash =
      policy.model_sha256.empty() ? Html() : tag("small", tag("code", policy.model_sha256));
  return label + more + (policy.repeatable ? "" : ", not repeatable") + hash;
}

Html record_section(const Run& run) {
  const Plan& plan = run.plan;
  std::vector<Fact> facts = {
      {"Seeds", tag("code", to_text(plan.seeds))},
      {"Move cap", with_commas(plan.design.move_cap)},
      {"Opened", run.opening.time},
      {"Program and rules", run.opening.conduct.program + ", " + run.opening.conduct.rules},
      {"Preregistration, SHA-256", tag("code", run.opening.plan_sha256)}};
  for (const ArmPlan& arm : plan.arms) {
    const std::string beta = arm.beta_rule == BetaRule::kFixed
                                 ? fmt::to_string(arm.beta.value_or(0))
                                 : to_text(arm.beta_rule);
    facts.emplace_back("Arm " + arm.name, identity(plan.label(&arm - plan.arms.data()), arm.policy,
                                                   arm.beta ? ", beta " + beta : ""));
  }
  if (plan.judge) facts.emplace_back("Judge of luck", identity(plan.judge->name, *plan.judge));
  Html gates;
  for (const std::string& gate : run.opening.gates) gates += tag("small", gate);
  facts.emplace_back(
      "Checks",
      tag("details", tag("summary", fmt::format("{} passed", run.opening.gates.size())) + gates));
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
  for (std::size_t i = 0; i < result.contrasts.size(); ++i)
    sentences.push_back(sentence_on(design.contrasts[i], result.contrasts[i], design.decide_by));
  for (const TargetResult& target : result.targets) sentences.push_back(to_text(target) + '.');
  for (const ArmGames& arm : run.arms) {
    if (result.contrasts.empty() && result.targets.empty())
      sentences.push_back(fmt::format("{} scores {} points a game.", arm.name,
                                      mean_and_error_text(scores_of(arm.games))));
  }
  if (!run.opening.fresh())
    sentences.emplace_back("The seeds were used before, so this is not fresh evidence.");
  return join(sentences, " ");
}

Page screen_report(const Run& run, const Result& result) {
  const Design& design = run.plan.design;
  Html body = warnings(run, result) + contrast_section(run, result, design.decide_by);
  if (run.plan.judge) {
    body += contrast_section(run, result,
                             design.decide_by == Scores::kRaw ? Scores::kAdjusted : Scores::kRaw);
  }
  for (const TargetResult& target : result.targets)
    body += section("Target", to_text(target) + ".", {});
  body += stage_section(result) + score_section(run) + survival_section(run) + rate_section(run) +
          record_section(run);
  std::size_t most = 0;
  for (const ArmGames& arm : run.arms) most = std::max(most, arm.games.size());
  const bool alike =
      std::ranges::all_of(run.arms, [&](const ArmGames& arm) { return arm.games.size() == most; });
  const std::string games =
      fmt::format("{}{} each, on {} seeds.", alike ? "" : "Up to ", counted(most, "game"),
                  run.opening.fresh() ? "fresh" : "used");
  return {design.name.empty() ? "A paired screen" : design.name,
          screen_answer(run, result) + tag("small", trim(design.question + " " + games)), body};
}

}  // namespace drop7
