#include "train/checkpoint.h"

#include <algorithm>

#include "nnue/network_file.h"
#include "nnue/survival/network.h"
#include "nnue/value/network.h"
#include "train/old_checkpoints.h"

namespace drop7 {
namespace {

constexpr std::string_view kEnvelopeMagic = "D7CHECKP";

}  // namespace

void describe(Keys& keys, ValidationPoint& point) {
  keys("moves", point.moves);
  keys("mean", point.mean);
  keys("reference_mean", point.reference_mean);
  keys("raw_margin", point.raw_margin);
  keys("margin", point.margin);
  keys("standard_error", point.standard_error);
}

void describe(Keys& keys, TimeGoal& goal) {
  keys("start", goal.start);
  keys("end", goal.end);
}

void describe(Keys& keys, RunState& state) {
  keys.format("drop7-run-state", 3);
  keys("seconds", state.seconds);
  keys("time_goal", state.time_goal);
  keys("log_bytes", state.log_bytes);
  keys("validation", state.validation);
  keys("points", state.points);
  keys("best_sha256", state.best_sha256);
  keys.optional("settings", state.settings);
  keys.optional("sources", state.sources);
  keys.optional("notes", state.notes);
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

std::string make_envelope(RunState state, Learner& learner) {
  state.sources = learner.sources();
  state.notes = learner.notes();
  StringSink envelope;
  envelope.write_text(kEnvelopeMagic);
  envelope.write_string(to_json(to_node(state)));
  learner.write_state(envelope);
  return std::move(envelope.contents);
}

Checkpoint open_envelope(std::string_view envelope, const fs::path& file) {
  MemorySource in(bytes_of(envelope.substr(kEnvelopeMagic.size())), file.string());
  return {file, from_json<RunState>(in.read_string(kLargestRunState), file.string()),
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
