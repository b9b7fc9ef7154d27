#include "train/checkpoint.h"

#include <algorithm>

#include "base/files/sha256.h"
#include "base/text/text.h"
#include "nnue/network_file.h"
#include "nnue/survival/network.h"
#include "nnue/value/network.h"
#include "search/named/names.h"
#include "search/policies.h"
#include "search/tree/settings.h"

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

namespace {

constexpr std::string_view kLabelStateMagic = "D7FROMLB";

// From text like "--batch 128 --set paths=7", and `absent` for the flags that it could leave out.
Node settings_of_flags(std::string_view flags, const Node& absent) {
  std::map<std::string, Node> values;
  const std::vector<std::string> words = split(flags, " \n");
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    if (!words[i].starts_with("--")) continue;
    const std::string key = words[i].substr(2);
    if (key == "set") {
      values.try_emplace(key, Node::list()).first->second.push(words[i + 1]);
    } else if (key != "weights") {  // of which only the last part of the path was kept
      values[key] = words[i + 1];
    }
  }
  for (const Node& usual : absent.members()) values.emplace(usual.key(), usual);
  Node settings = Node::table();
  for (const auto& [key, value] : values) settings.add(key, value);
  return settings;
}

// The settings were the members with dashes and one value, and the sources were the rest.
void take_identity(const Node& identity, RunState& run) {
  for (const Node& member : identity.members()) {
    if (member.kind() == Node::Kind::kList) {
      run.sources.add(member.key(), member);
    } else {
      run.settings.add(member.key().substr(std::min<std::size_t>(2, member.key().size())), member);
    }
  }
}

// Version 1 did not record its player. `best` was the tree search only over a file that predicts
// its errors, and with no parameter of the selective one.
PolicySpec player_of_version_1(const PolicySpec& typed) {
  PolicySpec spec = in_usual_spelling(typed);
  if (spec.policy == kBest || spec.policy == "best-1") {
    const std::vector<Parameter> of_tree = tree_table().parameters();
    const bool is_tree = spec.policy == kBest && !spec.weights.empty() &&
                         load_leaf({"value", spec.weights}).leaf->predicts_errors() &&
                         std::ranges::all_of(spec.parameters, [&](const auto& set) {
                           return std::ranges::count(of_tree, set.first, &Parameter::name) != 0;
                         });
    spec.policy = is_tree ? "value-tree" : "value-selective";
  }
  spec.pinned = std::exchange(spec.parameters, {});
  spec.pinned.insert({{"leaf_error", kUsualLeafError}, {"error_scale", 1.3}});
  return spec;
}

// The identity was flags, and after them the SHA-256 of any model that a search played with.
void take_value_identity(std::string_view identity, RunState& run) {
  const std::string_view last = identity.substr(identity.rfind(' ') + 1);
  run.sources.add("the policy's model", std::string(last.size() == 2 * sizeof(Digest) ? last : ""));
  // An outside program's command may hold flags of its own, so it is left to the log.
  const std::size_t command = to_lower(identity).find(" --policy d7p:");
  run.settings = settings_of_flags(identity.substr(0, command),
                                   command != std::string::npos ? Node::table()
                                                                : Node::table({{"inputs", {}},
                                                                               {"search-share", 0},
                                                                               {"policy", {}},
                                                                               {"effort", {}},
                                                                               {"blend", {}},
                                                                               {"set", {}}}));
}

}  // namespace

Checkpoint upgraded_checkpoint(const TableModel& model, const fs::path& file) {
  MemorySource state(bytes_of(model.learner_state), file.string());
  Checkpoint checkpoint{file, from_json<RunState>(model.run_state, file.string())};
  checkpoint.run.settings = settings_of_flags(state.read_string(kLargestRunState),
                                              Node::table({{"layout", model.tables.layout.text()},
                                                           {"train-seed", 0},
                                                           {"teacher", {}},
                                                           {"decay-share", 0},
                                                           {"lambda", 0},
                                                           {"search-depth", {}},
                                                           {"visited", 0}}));
  checkpoint.learner_state = text_of(state.rest());
  return checkpoint;
}

// Each layout was: a version, an identity, (a player), the run state, and the learner's own state.
Checkpoint upgraded_checkpoint(std::string_view training_state, bool is_survival,
                               const fs::path& file) {
  const bool is_on_labels = training_state.starts_with(kLabelStateMagic);
  const bool is_self_play = !is_on_labels && !is_survival;
  MemorySource state(bytes_of(training_state.substr(is_on_labels ? kLabelStateMagic.size() : 0)),
                     file.string());
  const auto version = state.read<std::uint32_t>();
  if (is_self_play ? version == 0 || version > 3 : version != (is_survival ? 1 : 2))
    throw UserError(file.string() + " is not a checkpoint that this program can resume");
  const std::string identity = state.read_string(kLargestRunState);
  const std::string player = is_self_play && version > 1 ? state.read_string(kLargestRunState) : "";
  const std::string run_state = state.read_string(kLargestRunState);  // empty outside the run loop
  Checkpoint checkpoint{
      file, run_state.empty() ? RunState() : from_json<RunState>(run_state, file.string())};
  checkpoint.learner_state = text_of(state.rest());
  RunState& run = checkpoint.run;

  reading(file.string(), [&] {
    is_self_play ? take_value_identity(identity, run) : take_identity(parse_json(identity), run);
    if (!player.empty()) run.notes.add("player", parse_json(player));
  });
  if (is_self_play && version == 1) checkpoint.unrecorded_player = player_of_version_1;
  // Before version 3 there were no factors, and the rows took their steps.
  if (is_self_play && version < 3) run.notes.add("steps", Node::list(std::array{4.0, 0.0}));
  if (is_on_labels) {
    // The place in the labels came before the weights, and every step had a whole batch.
    read_history(state);
    const auto steps = state.read<std::uint64_t>();
    const std::size_t place = checkpoint.learner_state.size() - state.rest().size();
    StringSink rest;
    for (int i = 0; i < 2; ++i) rest.write(state.read<std::uint64_t>());
    checkpoint.learner_state.erase(place, rest.contents.size());
    rest.write(steps * run.settings.at("batch").integer(1));
    checkpoint.learner_state += rest.contents;
    if (run.settings.find("inputs") == nullptr) run.settings.add("inputs", {});
  }
  return checkpoint;
}

}  // namespace drop7
