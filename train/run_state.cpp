#include "train/run_state.h"

#include <algorithm>

#include "base/text/document.h"

namespace drop7 {
namespace {

constexpr const char* kRunStateFormat = "drop7-run-state";
constexpr int kRunStateVersion = 2;  // 1 has no time goal

}  // namespace

Node to_node(const ValidationPoint& point) {
  return Node::table({{"moves", point.moves},
                      {"mean", point.mean},
                      {"reference_mean", point.reference_mean},
                      {"raw_margin", point.raw_margin},
                      {"margin", point.margin},
                      {"standard_error", point.standard_error}});
}

ValidationPoint read_validation_point(const Node& node) {
  return {.moves = static_cast<std::uint64_t>(node.at("moves").integer(0)),
          .mean = node.at("mean").real(),
          .reference_mean = node.at("reference_mean").real(),
          .raw_margin = node.at("raw_margin").real(),
          .margin = node.at("margin").real(),
          .standard_error = node.at("standard_error").real()};
}

std::size_t best_point(const std::vector<ValidationPoint>& points) {
  return std::ranges::max_element(points, {}, &ValidationPoint::margin) - points.begin();
}

bool has_plateaued(const std::vector<ValidationPoint>& points, int window, int min_points) {
  if (window == 0 || std::ssize(points) < std::max(min_points, 2 * window)) return false;
  const auto mean_before = [&](std::size_t end) {
    double sum = 0;
    for (std::size_t i = end - window; i < end; ++i) sum += points[i].margin;
    return sum / window;
  };
  return mean_before(points.size()) <= mean_before(points.size() - window);
}

std::string to_text(const RunState& state) {
  Node root = Node::table({{"format", kRunStateFormat},
                           {"version", kRunStateVersion},
                           {"seconds", state.seconds},

                           {"log_bytes", state.log_bytes},
                           {"validation", state.validation},
                           {"best_sha256", state.best_sha256}});
  if (state.time_goal)
    root.add("time_goal",
             Node::table({{"start", state.time_goal->start}, {"end", state.time_goal->end}}));
  Node& points = root.add("points", Node::list());
  for (const ValidationPoint& point : state.points) points.push(to_node(point));
  return to_json(root);
}

RunState parse_run_state(const std::string& text, const std::string& name) {
  if (text.empty()) throw UserError(name + " is a model, not a checkpoint");
  return reading(name, [&] {
    const Node root = parse_json(text);
    root.require_format(kRunStateFormat, kRunStateVersion);
    RunState state;
    state.seconds = root.at("seconds").real();

    if (const Node* goal = root.find("time_goal"))
      state.time_goal = {goal->at("start").real(), goal->at("end").real()};
    state.log_bytes = root.at("log_bytes").integer(0);
    state.validation = root.at("validation").text();
    state.best_sha256 = root.at("best_sha256").text();
    for (const Node& point : root.at("points").items()) {
      state.points.push_back(read_validation_point(point));
    }
    return state;
  });
}

}  // namespace drop7
