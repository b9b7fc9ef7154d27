#include "screen/records/attempts.h"

#include <fmt/format.h>

#include <map>

#include "base/text/text.h"

namespace drop7 {

std::vector<Attempt> attempts_at(const std::string& contrast, const std::vector<Attempt>& all) {
  std::vector<Attempt> attempts = all;
  std::erase_if(attempts, [&](const Attempt& attempt) { return attempt.contrast != contrast; });
  return attempts;
}

Node attempts_node(const std::vector<Attempt>& attempts) {
  Node list = Node::list();
  for (const Attempt& attempt : attempts) {
    list.push(Node::table({{"contrast", attempt.contrast},
                           {"run", attempt.run != 0 ? Node(attempt.run) : Node()},
                           {"seeds", to_text(attempt.seeds)},
                           {"outcome", attempt.outcome}}));
  }
  return list;
}

std::vector<Attempt> read_attempts(const Node& list) {
  std::vector<Attempt> attempts;
  for (const Node& node : list.items()) {
    const Node* run = node.find("run");
    attempts.push_back({node.at("contrast").text(), run != nullptr ? run->integer(1) : 0,
                        node.at("seeds").parsed(parse_seed_range), node.at("outcome").text()});
  }
  return attempts;
}

std::string attempts_text(const std::vector<Attempt>& attempts) {
  constexpr std::size_t kMostNamed = 8;
  std::map<std::string, int> counts;
  std::vector<std::string> runs;
  for (const Attempt& attempt : attempts) {
    ++counts[attempt.outcome];
    if (attempt.run != 0 && runs.size() <= kMostNamed)
      runs.push_back(runs.size() < kMostNamed ? std::to_string(attempt.run) : "…");
  }
  std::vector<std::string> outcomes;
  outcomes.reserve(counts.size());
  for (const auto& [outcome, count] : counts)
    outcomes.push_back(fmt::format("{} {}", count, outcome));
  return fmt::format("{} attempt{} at the same arms ({}{})", attempts.size(),
                     attempts.size() == 1 ? "" : "s", join(outcomes, ", "),
                     runs.empty() ? "" : "; in the register: " + join(runs, ", "));
}

}  // namespace drop7
