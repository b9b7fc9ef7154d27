#include "stats/summary.h"

#include <fmt/format.h>

#include "stats/statistics.h"

namespace drop7 {
namespace {

Row subject_cells(const NamedContrast& named) {
  return {{"", "contrast", named.name},
          {"scores", "scores", to_text(named.scores)},
          {"games", "games", named.contrast.games}};
}

Row bound_cells(const std::optional<Bounds>& bounds, Metric metric) {
  const auto bound = [&](const char* key, const char* heading, double Bounds::*member) {
    return Cell(key, heading, bounds ? *bounds.*member : Node(), difference_style(metric));
  };
  return {bound("bootstrap_lower", "bootstrap lower", &Bounds::bootstrap_lower),
          minor_cell(bound("bootstrap_upper", "upper", &Bounds::bootstrap_upper)),
          minor_cell(bound("t_lower", "t bound", &Bounds::t_lower)),
          {"verdict", "verdict", to_text(verdict_of(bounds))}};
}

}  // namespace

NumberStyle difference_style(Metric metric) {
  if (metric == Metric::kScore) return signed_with_commas;
  return [](double number) { return fmt::format("{:+.3f}", number); };
}

std::string mean_and_error_text(std::span<const double> values) {
  if (values.empty()) return "-";
  const std::string mean = with_commas(mean_of(values));
  return values.size() < 2 ? mean : mean + " ± " + with_commas(standard_error_of(values));
}

std::string to_text(const CandidateGate& gate) {
  std::vector<std::string> unmet;
  if (!gate.lower_bounds) unmet.emplace_back("bounds");
  if (!gate.halves) unmet.emplace_back("halves");
  if (!gate.lower_quartile) unmet.emplace_back("quartile");
  if (!gate.sound_decisions) unmet.emplace_back("forfeits");
  return unmet.empty() ? "passes" : "fails: " + join(unmet, ", ");
}

Row contrast_row(const NamedContrast& named) {
  const Contrast& contrast = named.contrast;
  const CandidateGate& gate = named.gate;
  const auto given = [&](double value) { return contrast.bounds ? Node(value) : Node(); };
  const Row figures = {
      figure("won-tied-lost",
             fmt::format("{}-{}-{}", contrast.wins, contrast.ties, contrast.losses)),
      {"wins", "", contrast.wins},
      {"ties", "", contrast.ties},
      {"losses", "", contrast.losses},
      minor_cell({"identical", "identical", contrast.identical}),
      {"mean", "mean", contrast.games > 0 ? contrast.mean : Node(), difference_style(named.metric)},
      {"sd", "", given(contrast.sd)},
      minor_cell({"floor", "floor", given(contrast.floor),
                  named.metric == Metric::kScore ? with_commas : decimals<3>}),
      {"first_half", "", given(contrast.first_half)},
      {"second_half", "", given(contrast.second_half)}};
  const Row decisions = {
      minor_cell({"", "gate", to_text(gate)}),
      {"gate", "", gate.passes()},
      {"gate_conditions", "",
       Node::table({{"lower_bounds", gate.lower_bounds},
                    {"halves", gate.halves},
                    {"lower_quartile", gate.lower_quartile},
                    {"sound_decisions", gate.sound_decisions}})},
      {"corrected", "", row_node(bound_cells(contrast.corrected, named.metric))}};
  return subject_cells(named) + figures + bound_cells(contrast.bounds, named.metric) + decisions;
}

Row corrected_row(const NamedContrast& named) {
  return subject_cells(named) + bound_cells(named.contrast.corrected, named.metric);
}

}  // namespace drop7
