#include "search/record.h"

#include <fmt/format.h>

#include "base/files/sha256.h"
#include "base/text/text.h"
#include "search/leaf.h"
#include "search/spelling.h"

namespace drop7 {

Node policy_node(const PolicyInfo& policy) {
  Node node = Node::table({{"name", policy.name}});
  if (!is_early_record(policy)) {
    node.add("asked", policy.asked);
    node.add("plays", policy.plays);
  }
  node.add("model_sha256", policy.model_sha256);
  node.add("repeatable", policy.repeatable);
  Node& seeds_read = node.add("seeds_read", Node::list());
  for (const SeedRange& seeds : policy.seeds_read) seeds_read.push(to_text(seeds));
  Node& parameters = node.add("parameters", Node::table());
  for (const auto& [name, value] : policy.parameters) parameters.add(name, value);
  return node;
}

PolicyInfo read_policy_node(const Node& node) {
  PolicyInfo policy{node.at("name").text(), node.at("model_sha256").text()};
  if (const Node* plays = node.find("plays")) {
    policy.plays = plays->text();
    policy.asked = node.at("asked").text();
  }
  for (const Node& seeds : node.at("seeds_read").items())
    policy.seeds_read.push_back(seeds.parsed(parse_seed_range));
  for (const Node& parameter : node.at("parameters").members())
    policy.parameters[parameter.key()] = parameter.real();
  policy.repeatable = node.at("repeatable").boolean();
  return policy;
}

std::string without_effort(const std::string& name) {
  return is_outside_policy(name) ? name : name.substr(0, name.find(" ("));
}

std::string search_in(const PolicyInfo& record) {
  if (!is_early_record(record)) return record.plays;
  std::string name = without_effort(record.name);
  if (name != "best" && name != "best-1") return name;
  return record.parameters.contains("paths") ? "value-selective" : "value-tree";
}

std::map<std::string, double> parameters_in(const PolicyInfo& record) {
  std::map<std::string, double> parameters = record.parameters;
  if (search_in(record).ends_with("-tree"))
    parameters.insert({{"leaf_error", kUsualLeafError}, {"board_share", 0}, {"ply_share", 0}});
  return parameters;
}

Node player_identity(const PolicyInfo& record) {
  Node node = Node::table({{"plays", search_in(record)},
                           {"model_sha256", record.model_sha256},
                           {"repeatable", record.repeatable}});
  Node& parameters = node.add("parameters", Node::table());
  for (const auto& [name, value] : parameters_in(record)) parameters.add(name, value);
  return node;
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

std::string label_ending(const std::map<std::string, double>& settings,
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
