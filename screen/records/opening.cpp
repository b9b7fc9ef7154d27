#include "screen/records/opening.h"

#include <fmt/format.h>

#include <map>

namespace drop7 {

void describe(Keys& keys, Attempt& attempt) {
  keys("contrast", attempt.contrast);
  keys("run", attempt.run, 1);
  keys("seeds", attempt.seeds);
  keys("outcome", attempt.outcome);
}

std::vector<Attempt> attempts_at(const std::string& contrast, std::vector<Attempt> all) {
  std::erase_if(all, [&](const Attempt& attempt) { return attempt.contrast != contrast; });
  return all;
}

std::string attempts_text(const std::vector<Attempt>& attempts) {
  constexpr std::size_t kMostNamed = 8;
  std::map<std::string, int> counts;
  std::vector<std::string> runs;
  for (const Attempt& attempt : attempts) {
    ++counts[attempt.outcome];
    if (attempt.run && runs.size() <= kMostNamed)
      runs.push_back(runs.size() < kMostNamed ? std::to_string(*attempt.run) : "…");
  }
  std::string outcomes;
  for (const auto& [outcome, count] : counts)
    outcomes += fmt::format("{}{} {}", outcomes.empty() ? "" : ", ", count, outcome);
  return fmt::format("{} at the same arms ({}{})", counted(attempts.size(), "attempt"), outcomes,
                     runs.empty() ? "" : "; in the register: " + join(runs, ", "));
}

void Opening::add_reasons(const std::vector<std::string>& reasons) {
  for (const std::string& reason : reasons) {
    if (std::ranges::count(read_before, reason) == 0) read_before.push_back(reason);
  }
}

void describe(Keys& keys, Opening& opening) {
  const int version = keys.format("drop7-opening", 2);
  keys("plan_sha256", opening.plan_sha256);
  keys("time", opening.time);
  keys("lease", opening.lease);
  keys("read_before", opening.read_before);
  keys("gates", opening.gates);
  if (version == 1) {
    opening.conduct = {"1.0.0", "hardcore-1"};
    return;
  }
  keys("conduct", opening.conduct);
  keys("attempts", opening.attempts);
}

}  // namespace drop7
