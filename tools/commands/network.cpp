#include <cmath>

#include "base/runtime/machine.h"
#include "base/text/text.h"
#include "nnue/published/network.h"
#include "nnue/survival/network.h"
#include "nnue/value/network.h"
#include "search/model_file.h"
#include "tools/cli/facts.h"
#include "tools/cli/shared_options.h"
#include "train/labels/label_set.h"

namespace drop7::network_info_command {
namespace {

struct Options {
  fs::path file;
  std::vector<fs::path> labels;
  std::string format;
};

template <class Net>
Node describe(const NetworkFile<Net>& file) {
  const NetworkShape& shape = file.network.shape();
  Node features = Node::list();
  for (const FeatureGroup& group : file.network.groups()) features.push(group.name);
  Node runs = Node::list();
  for (const std::string& line : split(file.history.recipe, "\n")) runs.push(line);
  return Node::table({{"kind", Net::kKind == NetworkKind::kValue ? "value" : "survival"},
                      {"width", shape.width},
                      {"hidden_pairs", shape.pairs},
                      {"features", features},
                      {"predicts_error", shape.predicts_error},
                      {"sha256", file.sha256},
                      {"checkpoint", !file.training_state.empty()},
                      {"moves_trained", file.history.moves},
                      {"seeds_read", seed_list(file.history.seeds_read)},
                      {"runs", runs}});
}

Node describe(const PublishedNetworkFile& read) {
  const TensorFile& file = read.file;
  const bool small = file.kind == TensorFile::kSmall;
  std::size_t weights = 0;
  for (const Tensor& tensor : file.tensors) weights += tensor.values.size();
  Node node = Node::table({{"kind", small ? "survival" : "convolutional survival"},
                           {"file_format", std::string(to_text(file.kind))}});
  node.add(small ? "width" : "channels",
           small ? file.header[kWidthWord] : file.header[kChannelsWord]);
  node.add(small ? "hidden_pairs" : "blocks",
           small ? file.header[kHiddenWord] : file.header[kBlocksWord]);
  node.add("tensors", file.tensors.size());
  node.add("weights", weights);
  node.add("sha256", read.sha256);
  return node;
}

Node describe_on_labels(const Options& options) {
  const auto file = load_network(options.file);
  const LabelSet set(options.labels);
  const std::optional<double> error = set.held_out_error(file->network, default_threads());
  if (!error) throw UserError("no game in these labels is held out: label more");
  Node node = describe(*file);
  node.add("held_out_labels", set.held_out());
  node.add("held_out_error", std::llround(*error));
  return node;
}

void show(Options options) {
  options.file = model_file(options.file);
  if (!options.labels.empty()) return print_facts(describe_on_labels(options), options.format);
  if (!options.file.empty() && is_published_network(options.file))
    return print_facts(describe(read_published_network(options.file)), options.format);
  const bool survival =
      !options.file.empty() && is_network_file(options.file, NetworkKind::kSurvival);
  print_facts(survival ? describe(read_network<SurvivalNetwork>(options.file))
                       : describe(*load_network(options.file)),
              options.format);
}

void define(Command& command) {
  auto& options = command.state<Options>();
  command.describe("Verifies the whole file. `runs` has the settings of each run that trained it.");
  command.option("FILE", options.file, "A .d7n, D7NET or D7LEAF file")
      .default_text("the built-in network");
  command.option(
      "--labels", options.labels,
      "Also show a value network's held-out error on this file, in points; may be repeated");
  add_format_option(command, options.format, {"text", "json"});
  command.example("drop7 network info runs/value/final.d7n --format json");
  command.run([&options] { show(options); });
}

const Subcommand kGroup(Activity::kTrain, "network",
                        "Inspect or convert a value or survival network");
const Subcommand kEntry(Activity::kTrain, "network info",
                        "Verify a network, and show its shape and history", define);

}  // namespace
}  // namespace drop7::network_info_command
