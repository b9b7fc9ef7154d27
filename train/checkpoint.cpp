#include "train/checkpoint.h"

#include <algorithm>

#include "nnue/network_file.h"
#include "nnue/survival/network.h"
#include "nnue/value/network.h"
#include "train/old_checkpoints.h"

namespace drop7 {
namespace {

constexpr const char* kRunStateFormat = "drop7-run-state";
constexpr int kRunStateVersion = 3;  // 2 has no settings, and 1 no time goal either
constexpr std::string_view kEnvelopeMagic = "D7CHECKP";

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

std::string make_envelope(const RunState& state, Learner& learner) {
  Node root = Node::table({{"format", kRunStateFormat},
                           {"version", kRunStateVersion},
                           {"seconds", state.seconds},
                           {"log_bytes", state.log_bytes},
                           {"validation", state.validation},
                           {"best_sha256", state.best_sha256},
                           {"settings", state.settings},
                           {"sources", learner.sources()},
                           {"notes", learner.notes()}});
  if (state.time_goal)
    root.add("time_goal",
             Node::table({{"start", state.time_goal->start}, {"end", state.time_goal->end}}));
  Node& points = root.add("points", Node::list());
  for (const ValidationPoint& point : state.points) points.push(to_node(point));
  StringSink envelope;
  envelope.write_text(kEnvelopeMagic);
  envelope.write_string(to_json(root));
  learner.write_state(envelope);
  return std::move(envelope.contents);
}

RunState parse_run_state(const std::string& text, const std::string& name) {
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
    if (const Node* settings = root.find("settings")) {
      state.settings = *settings;
      state.sources = root.at("sources");
      state.notes = root.at("notes");
    }
    return state;
  });
}

Checkpoint open_envelope(std::string_view envelope, const fs::path& file) {
  MemorySource in(bytes_of(envelope.substr(kEnvelopeMagic.size())), file.string());
  return {file, parse_run_state(in.read_string(kLargestRunState), file.string()),
          std::string(text_of(in.rest()))};
}

Checkpoint read_checkpoint(const fs::path& file) {
  // Tables are verified when the learner reads them, before their state is used.
  const std::optional<TableModel> tables =
      is_table_file(file) ? std::optional(read_tables(file, TableReading::kUnverified).model)
                          : std::nullopt;
  const bool is_survival = is_network_file(file, NetworkKind::kSurvival);
  const std::string envelope = tables        ? tables->learner_state
                               : is_survival ? read_network<SurvivalNetwork>(file).training_state
                                             : read_network<ValueNetwork>(file).training_state;
  if (envelope.empty()) throw UserError(file.string() + " is a model, not a checkpoint");
  if (envelope.starts_with(kEnvelopeMagic)) return open_envelope(envelope, file);
  return tables ? upgraded_checkpoint(*tables, file)
                : upgraded_checkpoint(envelope, is_survival, file);
}

}  // namespace drop7
