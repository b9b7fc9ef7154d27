#include <fmt/format.h>

#include "base/text/text.h"
#include "play/block.h"
#include "screen/records/result.h"
#include "stats/summary.h"

namespace drop7 {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string heading(const Run& run) {
  constexpr std::size_t kShownDigits = 12;
  const Plan& plan = run.plan;
  std::string text;
  for (const std::string& line : {plan.design.name, plan.design.question}) {
    if (!line.empty()) text += line + '\n';
  }
  text += fmt::format("Plan {}, seeds {}, {}\n", run.opening.plan_sha256.substr(0, kShownDigits),
                      to_text(plan.seeds), run.opening.fresh() ? "fresh" : "NOT FRESH EVIDENCE:");
  for (const std::string& reason : run.opening.read_before) text += "  " + reason + '\n';
  if (plan.judge) {
    text += fmt::format(
        "Luck judged {}by {}\n", plan.design.judge_depth == 2 ? "two plies deep " : "",
        trim(plan.judge->name + ' ' + plan.judge->model_sha256.substr(0, kShownDigits)));
  }
  return text;
}

std::string arm_table(const Run& run) {
  const bool judged = run.plan.judge.has_value();
  Rows rows = {{"arm", "policy", "games", "mean score", judged ? "adjusted" : "",
                judged ? "beta" : "", "moves", "clears", "reveals", "ms a move"}};
  std::string notes;
  for (std::size_t i = 0; i < run.arms.size(); ++i) {
    const ArmGames& arm = run.arms[i];
    const PolicyInfo& policy = run.plan.arms[i].policy;
    const BlockTotals totals = totals_of(arm.games);
    rows.push_back({arm.name, run.plan.label(i), with_commas(totals.games),
                    mean_and_error_text(scores_of(arm.games)),
                    arm.beta ? mean_and_error_text(adjusted_scores_of(arm.games)) : "",
                    arm.beta ? fmt::format("{}{}", *arm.beta,
                                           arm.beta_rule == BetaRule::kFixed ? "" : " fitted")
                             : "",
                    fmt::format("{:.1f}", totals.moves_per_game),
                    fmt::format("{:.3f}", totals.clears_per_move),
                    fmt::format("{:.3f}", totals.reveals_per_move),
                    fmt::format("{:.3f}", totals.wall_ms_per_move)});
    if (totals.censored != 0) {
      notes += fmt::format("{}: {} censored at {}\n", arm.name, totals.censored,
                           counted(run.plan.design.move_cap, "move"));
    }
    if (totals.forfeited() != 0) {
      notes += fmt::format(
          "{}: games FORFEITED, {} by an illegal decision and {} by an incomplete one\n", arm.name,
          totals.illegal_decisions, totals.incomplete_decisions);
    }
    if (!policy.repeatable) {
      notes += fmt::format("{}: not repeatable; mean depth {:.2f}\n", arm.name, totals.mean_depth);
    }
    if (!run.is_identified(i))
      notes += arm.name +
               ": its answers vary or went unrecorded, so only its name and hash show who played\n";
  }
  return text_table(rows, "llrrrrrrrr") + notes;
}

std::string contrast_section(const Run& run, const Result& result, Scores scores) {
  std::vector<NamedContrast> contrasts;
  contrasts.reserve(result.contrasts.size());
  for (const ContrastResult& contrast : result.contrasts) contrasts.push_back(contrast.of(scores));
  const bool decides = run.plan.judge && scores == run.plan.design.decide_by;
  const std::string title =
      fmt::format("{} scores{}{}\n", scores == Scores::kRaw ? "Raw" : "Adjusted",
                  decides ? ", which decide" : "",
                  result.biased() ? " (biased: taken at a stopping bound)" : "");
  return '\n' + (run.plan.judge || result.biased() ? title : "") + contrast_table(contrasts);
}

std::string corrected_section(const Result& result, Scores scores) {
  Rows rows = {{"contrast", "bootstrap lower", "upper", "t bound", "verdict"}};
  for (const ContrastResult& contrast : result.contrasts) {
    const std::optional<Bounds>& bounds = contrast.of(scores).contrast.corrected;
    if (!bounds) return {};
    rows.push_back({contrast.raw.name, signed_with_commas(bounds->bootstrap_lower),
                    signed_with_commas(bounds->bootstrap_upper),
                    signed_with_commas(bounds->t_lower), to_text(verdict_of(bounds))});
  }
  return fmt::format("\nCorrected for reading {} contrasts at once\n{}", result.contrasts.size(),
                     text_table(rows, "lrrrl"));
}

std::string stage_section(const Result& result) {
  Rows rows = {{"stage", "seeds", "log-likelihood ratio", "bounds", "outcome"}};
  for (const auto& [counted, test] : result.stages) {
    rows.push_back(
        {test.rule().name, to_text(counted), fmt::format("{:+.3f}", test.log_likelihood_ratio()),
         fmt::format("{:+.3f} to {:+.3f}", test.rule().lower_bound(), test.rule().upper_bound()),
         to_text(test.outcome())});
  }
  return '\n' + text_table(rows, "llrrl");
}

}  // namespace

std::string to_text(const TargetResult& result) {
  const Bounds bounds = result.scores.bounds.value_or(Bounds{});
  const std::string verdict =
      result.obstacle.empty() ? "meets its target" : "misses its target, as " + result.obstacle;
  if (!result.scores.bounds) return result.target.arm + ' ' + verdict;
  return fmt::format("{} {} (mean {}, bootstrap bound {}, t bound {})", result.target.arm, verdict,
                     with_commas(result.scores.mean), with_commas(bounds.bootstrap_lower),
                     with_commas(bounds.t_lower));
}

std::string result_text(const Run& run, const Result& result) {
  std::string text = heading(run) + '\n' + arm_table(run);
  for (const TargetResult& target : result.targets)
    text +=
        '\n' + to_text(target) + (run.opening.fresh() ? "\n" : ", on seeds that are not fresh\n");
  if (result.contrasts.empty()) return text;
  text += contrast_section(run, result, Scores::kRaw);
  if (run.plan.judge) text += contrast_section(run, result, Scores::kAdjusted);
  if (result.contrasts.size() > 1) text += corrected_section(result, run.plan.design.decide_by);
  if (!result.stages.empty()) text += stage_section(result);
  text += '\n';
  for (const ContrastResult& contrast : result.contrasts) {
    text +=
        fmt::format("{}: {}\n", contrast.raw.name,
                    contrast.obstacle.empty() ? "adopted" : "not adopted, as " + contrast.obstacle);
    if (const auto attempts = attempts_at(contrast.raw.name, run.opening.attempts);
        !attempts.empty()) {
      text += fmt::format("  Earlier: {}. The bounds allow for one attempt only.\n",
                          attempts_text(attempts));
    }
  }
  return text;
}

}  // namespace drop7
