#include "train/tune/spsa.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text/text.h"
#include "drop7/error.h"
#include "search/wrapped_leaf.h"
#include "stats/statistics.h"

namespace drop7 {
namespace {

constexpr double kUnbounded = 1e12;

Knob default_knob(const std::string& name, const Parameters& exposed) {
  const auto found = exposed.find(name);
  if (found == exposed.end()) {
    std::vector<std::string> names;
    for (const auto& parameter : exposed) names.push_back(parameter.first);
    throw UserError(fmt::format("the policy has no parameter {} (it has {}){}", in_quotes(name),
                                names.empty() ? "none" : join(names, ", "),
                                did_you_mean(name, names)));
  }
  const double value = found->second;
  if (name == blend_parameter().name) return {name, value, 0.1, 0, 1};
  return {name, value, std::abs(value) / 4, value > 0 ? 0 : -kUnbounded,
          value < 0 ? 0 : kUnbounded};
}

Knob parse_knob(const std::string& text, const Parameters& exposed,
                const std::vector<Parameter>& declared) {
  const std::vector<std::string> parts = split(text, ":");
  const auto require = [&](bool holds, std::string_view need) {
    if (!holds) throw UserError(fmt::format("the parameter {} needs {}", in_quotes(text), need));
  };
  const auto number = [&](std::size_t index) {
    const std::optional<double> value = parse_real(parts[index]);
    require(value.has_value(), "numbers after its name");
    return value.value_or(0);
  };
  require(parts.size() == 1 || parts.size() == 2 || parts.size() == 4,
          "the form NAME, NAME:STEP or NAME:STEP:LEAST:MOST");
  Knob knob = default_knob(to_lower(trim(parts[0])), exposed);
  if (const auto found = std::ranges::find(declared, knob.name, &Parameter::name);
      found != declared.end())
    knob.declared = *found;
  if (parts.size() > 1) knob.step = number(1);
  if (parts.size() > 2) {
    knob.least = number(2);
    knob.most = number(3);
  }
  require(knob.step > 0, "a step above 0, as in NAME:STEP");
  require(knob.least <= knob.value && knob.value <= knob.most,
          fmt::format("bounds around its value, {}", knob.value));
  return knob;
}

}  // namespace

double Knob::after(double steps) const {
  return std::clamp(std::clamp(value + steps * step, least, most), declared.least, declared.most);
}

std::vector<Knob> parse_knobs(const std::vector<std::string>& texts, const Parameters& exposed,
                              const std::vector<Parameter>& declared) {
  std::vector<Knob> knobs;
  for (const std::string& text : texts) {
    knobs.push_back(parse_knob(text, exposed, declared));
    if (values_of(knobs).size() != knobs.size()) {
      throw UserError(fmt::format("the parameter {} is named twice", in_quotes(knobs.back().name)));
    }
  }
  return knobs;
}

Parameters values_of(const std::vector<Knob>& knobs) {
  Parameters values;
  for (const Knob& knob : knobs)
    values[knob.name] = knob.declared.whole ? std::round(knob.value) : knob.value;
  return values;
}

Parameters nudged(std::vector<Knob> knobs, const std::vector<double>& signs, double steps) {
  for (std::size_t i = 0; i < knobs.size(); ++i) {
    Knob& knob = knobs[i];
    const double least_steps = knob.declared.whole ? 1 / knob.step : 0;
    knob.value =
        knob.after(signs[i] * std::copysign(std::max(std::abs(steps), least_steps), steps));
  }
  return values_of(knobs);
}

void spsa_step(std::vector<Knob>& knobs, int iteration, const SpsaSchedule& schedule,
               const Match& match) {
  // Spall's decay exponents, with the rate held up over the first tenth of the run.
  const double settling = 1 + schedule.iterations / 10.0;
  const double nudge = std::pow(iteration + 1, -0.101);
  const double rate = schedule.rate * std::pow(settling / (settling + iteration), 0.602);

  Pcg64 random(iteration);
  std::vector<double> signs(knobs.size());
  for (double& sign : signs) sign = random.below(2) == 0 ? -1 : 1;
  const std::vector<double> differences =
      match(nudged(knobs, signs, nudge), nudged(knobs, signs, -nudge));

  // In standard errors, so that one rate suits every policy's scores, raw or adjusted.

  const double error = standard_error_of(differences);
  if (error == 0) return;
  const double steps = rate * std::clamp(mean_of(differences) / error, -kMostErrors, kMostErrors);
  for (std::size_t i = 0; i < knobs.size(); ++i) knobs[i].value = knobs[i].after(signs[i] * steps);
}

}  // namespace drop7
