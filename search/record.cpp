#include "search/record.h"

#include <fmt/format.h>

#include "base/files/sha256.h"
#include "base/text/text.h"
#include "search/leaf.h"
#include "search/spelling.h"

namespace drop7 {

namespace {

// Before version 1.2 a record did not say what was asked for, or what its name stood for, and the
// tree search had fewer parameters.
void upgrade(PolicyInfo& record) {
  record.asked = record.plays = without_effort(record.name);
  if (const std::string effort = record.name.substr(record.plays.size()); effort.size() > 3)
    record.asked += " effort=" + effort.substr(2, effort.size() - 3);
  if (record.plays == "best" || record.plays == "best-1")
    record.plays = record.parameters.contains("paths") ? "value-selective" : "value-tree";
  if (record.plays.ends_with("-tree"))
    record.parameters.insert(
        {{"leaf_error", kUsualLeafError}, {"board_share", 0}, {"ply_share", 0}});
}

}  // namespace

void describe(Keys& keys, PolicyInfo& policy) {
  keys("name", policy.name);
  keys.optional("asked", policy.asked);
  keys.optional("plays", policy.plays);
  keys("model_sha256", policy.model_sha256);
  keys("repeatable", policy.repeatable);
  keys("seeds_read", policy.seeds_read);
  keys("parameters", policy.parameters);
  if (keys.is_reading() && policy.plays.empty()) upgrade(policy);
}

std::string without_effort(const std::string& name) {
  return is_outside_policy(name) ? name : name.substr(0, name.find(" ("));
}

Node player_identity(const PolicyInfo& record) {
  // A policy that was not made by name says only what it is called.
  const std::string plays = record.plays.empty() ? without_effort(record.name) : record.plays;
  std::map<std::string, double> parameters = record.parameters;
  // A tree has no use for this one if its leaf predicts its own errors, and may not record it.
  if (plays.ends_with("-tree")) parameters.emplace("leaf_error", kUsualLeafError);
  return Node::table({{"plays", plays},
                      {"model_sha256", record.model_sha256},
                      {"repeatable", record.repeatable},
                      {"parameters", to_node(parameters)}});
}

bool same_policy(const PolicyInfo& a, const PolicyInfo& b) {
  return !first_difference(player_identity(a), player_identity(b));
}

PolicyInfo worded_as(const PolicyInfo& record, PolicyInfo now) {
  if (is_fair_with_file(record) && is_fair_with_file(now) && record.parameters == now.parameters)
    now.model_sha256 = record.model_sha256;
  if (!same_policy(record, now)) return now;
  now.name = record.name;
  now.asked = record.asked;
  now.plays = record.plays;
  now.parameters = record.parameters;
  now.seeds_read = record.seeds_read;
  return now;
}

std::string name_ending(const std::map<std::string, double>& settings,
                        const std::string& model_sha256) {
  constexpr std::size_t kMostShown = 4;
  constexpr std::size_t kDigits = 8;
  const auto digest = [](const std::string& text) {
    return sha256_of(bytes_of(text)).substr(0, kDigits);
  };
  std::vector<std::string> words;
  words.reserve(settings.size() + 1);
  for (const auto& [name, value] : settings) words.push_back(fmt::format("{}={}", name, value));
  if (words.size() > kMostShown) words = {"settings=" + digest(join(words, " "))};
  // A model of several files has a hash for each.
  if (model_sha256.find(' ') != std::string::npos) {
    words.push_back("model=" + digest(model_sha256));
  } else if (!model_sha256.empty()) {
    words.push_back("model=" + model_sha256.substr(0, kDigits));
  }
  return words.empty() ? "" : " [" + join(words, " ") + "]";
}

}  // namespace drop7
