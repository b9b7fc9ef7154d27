#include "search/fair/weights.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/document.h"
#include "search/parameter.h"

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

constexpr const char* kSeparators = " \t=:,;\"'";

// The lines below a table's header, like "term,weight", or all of them if there is none. A title
// may stand above the header, but no weight.
std::vector<Line> below_header(std::vector<Line> lines) {
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    const std::vector<std::string> words = split(to_lower(line->text), kSeparators);
    if (words.size() == 2 && (words[1] == "weight" || words[1] == "value"))
      return {line + 1, lines.end()};
    if (words.size() > 1 && parse_real(words[1])) break;
  }
  return lines;
}

// A term, any of the separators, and a number. `set_at` holds the line that set each term, or 0.
void read_line(const Line& line, FairWeights& weights, std::array<int, kFairTerms>& set_at) {
  const std::string& text = line.text;
  const std::vector<std::string> words = split(text, kSeparators);
  if (words.empty()) return;
  const std::size_t first =
      text.find_first_not_of(kSeparators, text.find(words[0]) + words[0].size());
  const std::string number =
      words.size() == 1 ? "" : text.substr(first, text.find_last_not_of(kSeparators) + 1 - first);
  // A comma that parts cells is no decimal comma, unless it is within quotes.
  if (number.empty() || split(number, text[first - 1] == ',' ? " \t," : " \t").size() > 1) {
    throw UserError("expected a term of the fair leaf and its weight, like 'roughness -10', not " +
                    in_quotes(text));
  }
  std::vector<std::string> names(kFairTerms);
  std::ranges::transform(kPublished, names.begin(), &NamedWeight::name);
  const std::size_t term = std::ranges::find(names, to_lower(words[0])) - names.begin();
  if (term == kFairTerms)
    throw UserError("the fair leaf has no term " + in_quotes(words[0]) +
                    did_you_mean(words[0], names));
  if (const int earlier = std::exchange(set_at[term], line.number))
    throw UserError(fmt::format("{} is already set on line {}", names[term], earlier));
  const std::optional<double> weight =
      parse_cell_number(number, text.find(';') < first ? ';' : ',');
  if (!weight) throw UserError(in_quotes(number) + " is not a number");
  Parameter{names[term], -kLargestFairWeight, kLargestFairWeight}.require_within(*weight);
  weights[term] = *weight;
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
  for (const Line& line : below_header(content_lines(text, '#')))
    reading(fmt::format("{}, line {}", file, line.number),
            [&] { read_line(line, weights, set_at); });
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
