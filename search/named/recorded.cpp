#include "search/named/recorded.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/text.h"
#include "drop7/error.h"
#include "nnue/value/network.h"
#include "search/named/names.h"
#include "search/record.h"
#include "search/spelling.h"
#include "search/wrapped_leaf.h"

namespace drop7 {
namespace {

std::string leaf_named(const std::string& name) {
  const std::optional<LeafFamily> family = parse_name(name).family;
  return family ? family->name : "";
}

std::map<std::string, double> numbers_set(const PolicySpec& spec) {
  std::map<std::string, double> numbers = spec.parameters;
  if (spec.blend) numbers[blend_parameter().name] = *spec.blend;
  return numbers;
}

// Whether `typed` keeps every setting that the run was given, and has no other that would change
// its player.
bool keeps_settings(const PolicySpec& typed, const PolicySpec& asked, const PolicyInfo& record) {
  const auto effort = [](const PolicySpec& spec) {
    return spec.effort.empty() ? "normal" : spec.effort;
  };
  std::map<std::string, double> numbers = numbers_set(typed);
  for (const auto& [name, value] : numbers_set(asked)) {
    if (!numbers.contains(name) || numbers.extract(name).mapped() != value) return false;
  }
  // A run that was given more than a parameter's limit has played with the limit.
  for (const Parameter& parameter : parameters_of(parse_name(record.plays))) {
    if (const auto set = numbers.find(parameter.name); set != numbers.end())
      set->second = std::min(set->second, parameter.most);
  }
  return effort(typed) == effort(asked) && std::ranges::includes(record.parameters, numbers);
}

}  // namespace

PolicySpec as_recorded(const PolicySpec& typed, const PolicyInfo& record) {
  PolicySpec spec = in_usual_spelling(typed);
  // A record may have come from anyone, so no command is taken from one.
  if (is_outside_policy(record.plays) || is_outside_policy(spec.policy)) return typed;
  const PolicySpec asked = parse_policy(record.asked);
  const std::string leaf = leaf_named(record.plays);
  // What `best` stands for moves with each release.
  const bool moves = spec.policy.starts_with(kBest);
  if (leaf_named(moves ? kBest : spec.policy) != leaf) return typed;
  if (record.plays == leaf) {  // a judge, which is the leaf of whatever name it is given
    spec.policy = leaf;
    spec.effort = asked.effort;
  } else if (moves) {
    if (!asked.policy.starts_with(kBest)) return typed;
    spec.policy = record.plays;
  }
  if (!keeps_settings(spec, asked, record)) return typed;
  if (is_fair_with_file(record)) return spec;
  spec.parameters.clear();
  spec.pinned = record.parameters;
  if (record.plays == leaf) spec.pinned.emplace(kCurved, 1);
  if (spec.weights.empty() && leaf == "value" && !record.model_sha256.empty())
    spec.weights = recorded_network(record.model_sha256);
  return spec;
}

fs::path recorded_network(const std::string& sha256) {
  if (sha256 == load_network({})->sha256) return {};
  if (fs::path file = shipped_network(sha256); !file.empty()) return file;
  throw UserError(fmt::format(
      "the run began with the network whose SHA-256 is {}, which is neither built in nor in "
      "share/drop7/models: name its file as the weights",
      in_quotes(sha256)));
}

}  // namespace drop7
