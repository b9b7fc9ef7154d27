#include "stats/summary.h"

#include <fmt/format.h>

#include "base/text/text.h"
#include "stats/statistics.h"

namespace drop7 {
namespace {

Node bounds_node(const std::optional<Bounds>& bounds) {
  return Node::table({{"bootstrap_lower", bounds ? Node(bounds->bootstrap_lower) : Node()},
                      {"bootstrap_upper", bounds ? Node(bounds->bootstrap_upper) : Node()},
                      {"t_lower", bounds ? Node(bounds->t_lower) : Node()},
                      {"verdict", to_text(verdict_of(bounds))}});
}

}  // namespace

std::string mean_and_error_text(std::span<const double> values) {
  if (values.empty()) return "-";
  const std::string mean = with_commas(mean_of(values));
  return values.size() < 2 ? mean : mean + " ± " + with_commas(standard_error_of(values));
}

Node contrast_node(const Contrast& contrast, const CandidateGate& gate) {
  const auto given = [&](double value) { return contrast.bounds ? Node(value) : Node(); };
  Node node = Node::table({{"games", contrast.games},
                           {"mean", contrast.games > 0 ? Node(contrast.mean) : Node()},
                           {"sd", given(contrast.sd)},
                           {"floor", given(contrast.floor)},
                           {"first_half", given(contrast.first_half)},
                           {"second_half", given(contrast.second_half)},
                           {"wins", contrast.wins},
                           {"ties", contrast.ties},
                           {"losses", contrast.losses}});
  const Node bounds = bounds_node(contrast.bounds);
  for (const Node& member : bounds.members()) node.add(member.key(), member);
  node.add("gate", gate.passes());
  node.add("gate_conditions", Node::table({{"lower_bounds", gate.lower_bounds},
                                           {"halves", gate.halves},
                                           {"lower_quartile", gate.lower_quartile},
                                           {"sound_decisions", gate.sound_decisions}}));
  node.add("corrected", bounds_node(contrast.corrected));
  return node;
}

std::string to_text(const CandidateGate& gate) {
  std::vector<std::string> unmet;
  if (!gate.lower_bounds) unmet.emplace_back("bounds");
  if (!gate.halves) unmet.emplace_back("halves");
  if (!gate.lower_quartile) unmet.emplace_back("quartile");
  if (!gate.sound_decisions) unmet.emplace_back("forfeits");
  return unmet.empty() ? "passes" : "fails: " + join(unmet, ", ");
}

std::string contrast_table(const std::vector<NamedContrast>& contrasts) {
  std::vector<std::vector<std::string>> rows = {{"contrast", "mean", "bootstrap 5%", "95%",
                                                 "t bound", "floor", "won-tied-lost", "verdict",
                                                 "gate"}};
  for (const NamedContrast& named : contrasts) {
    const Contrast& contrast = named.contrast;
    const auto bound = [&](double Bounds::*field) {
      return contrast.bounds ? signed_with_commas(*contrast.bounds.*field) : "-";
    };
    rows.push_back({named.name, contrast.games > 0 ? signed_with_commas(contrast.mean) : "-",
                    bound(&Bounds::bootstrap_lower), bound(&Bounds::bootstrap_upper),
                    bound(&Bounds::t_lower), contrast.bounds ? with_commas(contrast.floor) : "-",
                    fmt::format("{}-{}-{}", contrast.wins, contrast.ties, contrast.losses),
                    to_text(contrast.verdict()), to_text(named.gate)});
  }
  return text_table(rows, "lrrrrrrll");
}

}  // namespace drop7
