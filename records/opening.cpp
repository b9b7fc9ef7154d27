#include "records/opening.h"

#include "base/text/document.h"

namespace drop7 {
namespace {

constexpr const char* kOpeningFormat = "drop7-opening";
constexpr int kOpeningVersion = 1;

std::vector<std::string> read_lines(const Node& list) {
  std::vector<std::string> lines;
  for (const Node& line : list.items()) lines.push_back(line.text());
  return lines;
}

}  // namespace

std::string opening_json(const Opening& opening) {
  return to_json(Node::table({{"format", kOpeningFormat},
                              {"version", kOpeningVersion},
                              {"plan_sha256", opening.plan_sha256},
                              {"time", opening.time},
                              {"lease", opening.lease},
                              {"read_before", Node::list(opening.read_before)},
                              {"gates", Node::list(opening.gates)}}));
}

Opening parse_opening(std::string_view json) {
  const Node root = parse_json(json);
  root.require_format(kOpeningFormat, kOpeningVersion);
  return {root.at("plan_sha256").text(), root.at("time").text(), root.at("lease").text(),
          read_lines(root.at("read_before")), read_lines(root.at("gates"))};
}

}  // namespace drop7
