#include "search/named/recorded.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/text.h"
#include "drop7/error.h"
#include "nnue/value/network.h"
#include "search/blend_leaf.h"
#include "search/named/judge.h"
#include "search/named/names.h"
#include "search/record.h"
#include "search/spelling.h"

namespace drop7 {
namespace {

// Version 1.1 had a second such name.
bool is_best(const std::string& name) { return name == kBest || name == "best-1"; }

std::string leaf_named(const std::string& name) {
  const std::optional<LeafFamily> family = parse_name(is_best(name) ? kBest : name).family;
  return family ? family->name : "";
}

// An early record does not say what was typed, so it is enough that nothing typed goes against it.
bool fits_early_record(const PolicySpec& typed, const PolicyInfo& record) {
  const std::string name = without_effort(record.name);
  const std::string effort = typed.effort.empty() ? "normal" : typed.effort;
  if (is_best(typed.policy) != is_best(name)) return false;
  if (name != record.name && record.name != fmt::format("{} ({})", name, effort)) return false;
  std::map<std::string, double> set = typed.parameters;
  if (typed.blend) set[blend_parameter().name] = *typed.blend;
  return std::ranges::all_of(set, [&](const auto& setting) {
    constexpr double kMostWork = 2e7;  // `best` took more, and cut it down to this
    const auto was = record.parameters.find(setting.first);
    return was != record.parameters.end() &&
           (setting.second == was->second ||
            (setting.first == "max_work" && was->second == kMostWork &&
             setting.second > kMostWork));
  });
}

// An early run's outside program ran in the current folder, unless its command named its `weights`
// or a file that only the experiment's folder has, and no file that only the current one has.
fs::path early_folder(const PolicySpec& spec) {
  bool there = false;
  std::error_code ignored;
  for (const fs::path word : split(spec.policy.substr(kOutsidePrefix.size()), " \t'\"=;&|<>()")) {
    if (word.is_absolute()) continue;
    const bool is_there = fs::is_regular_file(spec.folder / word, ignored);
    const bool is_here = fs::is_regular_file(word, ignored);
    if (is_here && !is_there) return {};
    there = there ||
            (is_there && (!is_here || fs::equivalent(spec.folder / word, spec.weights, ignored)));
  }
  return there ? spec.folder : fs::path();
}

}  // namespace

PolicySpec as_recorded(const PolicySpec& typed, const PolicyInfo& record) {
  PolicySpec spec = in_usual_spelling(typed);
  const bool is_early = is_early_record(record);
  if (is_early ? !fits_early_record(spec, record) : asked_for(spec) != record.asked) return typed;
  if (is_fair_with_file(record)) return spec;
  if (is_best(spec.policy)) spec.policy = search_in(record);
  if (is_early && is_outside_policy(spec.policy)) spec.folder = early_folder(spec);
  spec.parameters.clear();
  spec.pinned = parameters_in(record);
  if (spec.weights.empty() && leaf_named(spec.policy) == "value" && !record.model_sha256.empty())
    spec.weights = recorded_network(record.model_sha256);
  return spec;
}

PolicySpec judge_as_recorded(const PolicySpec& typed, const PolicyInfo& record) {
  if (!is_early_record(record)) return as_recorded(typed, record);
  // Any policy's name stood for its leaf, and every judge had the one curve.
  PolicySpec spec = in_usual_spelling(typed);
  if (leaf_named(spec.policy) != record.name) return typed;
  spec.policy = record.name;
  spec.effort.clear();
  spec = as_recorded(spec, record);
  spec.pinned[kCurved] = 1;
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
