#include "screen/records/opening.h"

#include <algorithm>

#include "base/text/document.h"

namespace drop7 {
namespace {

constexpr const char* kOpeningFormat = "drop7-opening";

std::vector<std::string> read_lines(const Node& list) {
  std::vector<std::string> lines;
  for (const Node& line : list.items()) lines.push_back(line.text());
  return lines;
}

}  // namespace

void Opening::add_reasons(const std::vector<std::string>& reasons) {
  for (const std::string& reason : reasons) {
    if (std::ranges::count(read_before, reason) == 0) read_before.push_back(reason);
  }
}

std::string opening_json(const Opening& opening) {
  return to_json(Node::table({{"format", kOpeningFormat},
                              {"version", kOpeningVersion},
                              {"plan_sha256", opening.plan_sha256},
                              {"time", opening.time},
                              {"lease", opening.lease},
                              {"read_before", Node::list(opening.read_before)},
                              {"gates", Node::list(opening.gates)},
                              {"conduct", conduct_node(opening.conduct)},
                              {"attempts", attempts_node(opening.attempts)}}));
}

Opening parse_opening(std::string_view json) {
  const Node root = parse_json(json);
  root.require_format(kOpeningFormat, kOpeningVersion);
  Opening opening{root.at("plan_sha256").text(), root.at("time").text(), root.at("lease").text(),
                  read_lines(root.at("read_before")), read_lines(root.at("gates"))};
  opening.version = static_cast<int>(root.at("version").integer());
  if (opening.version == 1) {
    opening.conduct = {"1.0.0", "hardcore-1"};
  } else {
    opening.conduct = read_conduct(root.at("conduct"));
    opening.attempts = read_attempts(root.at("attempts"));
  }
  return opening;
}

}  // namespace drop7
