#include "search/fair/weights.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text/text.h"
#include "drop7/error.h"

namespace drop7 {
namespace {

struct NamedWeight {
  const char* name;
  double weight;
};

constexpr std::array<NamedWeight, kFairTerms> kPublished = {{
    {"open_columns", 180},
    {"height_load", -20},
    {"solid_cells", -620},
    {"cracked_cells", -220},
    {"numbered_cells", -18},
    {"high_low_numbers", -90},
    {"direct_potential", 1600},
    {"latent_chain_potential", 700},
    {"cracked_exposure", 100},
    {"solid_exposure", 40},
    {"adjacent_ones", -550},
    {"triple_twos", -750},
    {"dead_low_numbers", -120},
    {"covered_height_risk", -95},
    {"low_number_height_risk", -85},
    {"danger_height_squared", -1250},
    {"roughness", 0},
    {"rise_pressure", -35},
    {"next_disc_vertical_options", 220},
    {"bias", 0},
}};

double checked_weight(std::string_view name, double weight) {
  if (!(std::abs(weight) <= kLargestFairWeight)) {
    throw UserError(fmt::format("the weight of {} must be within ±{:g}, not {}", name,
                                kLargestFairWeight, weight));
  }
  return weight;
}

std::size_t term_named(std::string_view typed) {
  std::vector<std::string> names;
  names.reserve(kFairTerms);
  for (const NamedWeight& term : kPublished) names.emplace_back(term.name);
  const auto found = std::ranges::find(names, to_lower(typed));
  if (found == names.end()) {
    throw UserError(fmt::format("the fair leaf has no term {}{}", in_quotes(typed),
                                did_you_mean(typed, names)));
  }
  return found - names.begin();
}

// `set_at` holds the line that set each term, or 0.
void read_line(const Line& line, FairWeights& weights, std::array<int, kFairTerms>& set_at) {
  const std::vector<std::string> words = split(line.text, " \t=:");
  if (words.size() != 2) {
    throw UserError(
        fmt::format("expected a term of the fair leaf and its weight, like 'roughness -10', not {}",
                    in_quotes(line.text)));
  }
  const std::size_t term = term_named(words[0]);
  const char* name = kPublished[term].name;
  if (set_at[term] != 0) {
    throw UserError(fmt::format("{} is already set on line {}", name, set_at[term]));
  }
  const std::optional<double> weight = parse_real(words[1]);
  if (!weight) throw UserError(fmt::format("{} is not a number", in_quotes(words[1])));
  weights[term] = checked_weight(name, *weight);
  set_at[term] = line.number;
}

}  // namespace

FairWeights published_fair_weights() {
  FairWeights weights{};
  std::ranges::transform(kPublished, weights.begin(), &NamedWeight::weight);
  return weights;
}

FairWeights parse_fair_weights(std::string_view text, std::string_view file) {
  FairWeights weights = published_fair_weights();
  std::array<int, kFairTerms> set_at{};
  for (const Line& line : content_lines(text, '#')) {
    try {
      read_line(line, weights, set_at);
    } catch (const UserError& error) {
      throw UserError(fmt::format("{}, line {}: {}", file, line.number, error.what()));
    }
  }
  if (set_at == decltype(set_at){}) throw UserError(fmt::format("{} is empty of weights", file));
  return weights;
}

void set_fair_weights(FairWeights& weights, const std::map<std::string, double>& parameters) {
  for (std::size_t term = 0; term < kFairTerms; ++term) {
    const auto set = parameters.find(kPublished[term].name);
    if (set != parameters.end()) weights[term] = set->second;
  }
}

std::map<std::string, double> as_parameters(const FairWeights& weights) {
  std::map<std::string, double> parameters;
  for (std::size_t term = 0; term < kFairTerms; ++term) {
    if (term != kBias || weights[term] != 0) parameters[kPublished[term].name] = weights[term];
  }
  return parameters;
}

std::vector<SeedRange> tuned_seeds_in(std::string_view text) {
  std::vector<SeedRange> ranges;
  for (const Line& line : content_lines(to_lower(text))) {
    const std::vector<std::string> words = split(line.text, " \t#.");
    if (!line.text.starts_with('#') || words.empty() || words.front() != "tuned") continue;
    for (const std::string& word : words) {
      const std::vector<std::string> parts = split(word, ":");
      // A time of day, in a comment of someone's own, is no range.
      if (parts.size() == 2 && parse_unsigned(parts[1]) &&
          (word.starts_with("0x") ? parse_unsigned(parts[0]).has_value()
                                  : parts[0].size() == 8 && parse_unsigned("0x" + parts[0])))
        ranges.push_back(parse_seed_range(word));
    }
  }
  return ranges;
}

}  // namespace drop7
