#pragma once

// A player as a stored run records it. Names such as `best` move with each release, so a record
// also holds what the name stood for: the search, every parameter and the model's hash.

#include <map>
#include <string>

#include "base/text/keys.h"
#include "search/policy.h"

namespace drop7 {

// Reading gives today's form, whichever release wrote the record.
void describe(Keys& keys, PolicyInfo& policy);
inline Node policy_node(const PolicyInfo& policy) { return to_node(policy); }
inline PolicyInfo read_policy_node(const Node& node) { return from_node<PolicyInfo>(node); }

// Like value-tree for "value-tree (quick)".
std::string without_effort(const std::string& name);

// What decides the moves, under whatever name.
Node player_identity(const PolicyInfo& record);
bool same_policy(const PolicyInfo& a, const PolicyInfo& b);

// Then the parameters hold all that the file does, so it may be saved again in another form.
inline bool is_fair_with_file(const PolicyInfo& record) {
  return record.name.starts_with("fair") && record.parameters.contains("open_columns") &&
         !record.model_sha256.empty();
}

// `now`, in the words of `record` if they are the same player.
PolicyInfo worded_as(const PolicyInfo& record, PolicyInfo now);

// Like " [price=3 model=97b6da7e]", or nothing if there is nothing to show.
std::string name_ending(const std::map<std::string, double>& settings,
                        const std::string& model_sha256);

}  // namespace drop7
