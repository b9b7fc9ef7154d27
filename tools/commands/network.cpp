#include "nnue/published/network.h"

#include <cmath>

#include "base/files/file.h"
#include "base/files/sha256.h"
#include "base/runtime/machine.h"
#include "nnue/survival/to_published.h"
#include "nnue/value/network.h"
#include "search/model_file.h"
#include "search/value/leaf.h"
#include "tools/cli/command.h"
#include "tools/cli/facts.h"
#include "train/labels/label_set.h"

namespace drop7::network_command {
namespace {

struct Options {
  fs::path file;
  std::vector<fs::path> labels;
  std::string format;
  fs::path out;
  bool overwrite = false;
};

template <class Net>
Node describe(const NetworkFile<Net>& file) {
  const NetworkShape& shape = file.network.shape();
  Node features = Node::list();
  for (const FeatureGroup& group : file.network.groups()) features.push(group.name);
  return Node::table({{"kind", Net::kKind == NetworkKind::kValue ? "value" : "survival"},
                      {"width", shape.width},
                      {"hidden_pairs", shape.pairs},
                      {"features", features},
                      {"predicts_error", shape.predicts_error},
                      {"sha256", file.sha256},
                      {"checkpoint", !file.training_state.empty()},
                      {"moves_trained", file.history.moves},
                      {"seeds_read", to_node(file.history.seeds_read)},
                      {"runs", to_node(split(file.history.recipe, "\n"))}});
}

Node describe(const PublishedNetworkFile& read) {
  const TensorFile& file = read.file;
  const bool small = file.kind == TensorFile::kSmall;
  std::size_t weights = 0;
  for (const Tensor& tensor : file.tensors) weights += tensor.values.size();
  return Node::table(
      {{"kind", small ? "survival" : "convolutional survival"},
       {"file_format", std::string(to_text(file.kind))},
       {small ? "width" : "channels", file.header[small ? +kWidthWord : kChannelsWord]},
       {small ? "hidden_pairs" : "blocks", file.header[small ? +kHiddenWord : kBlocksWord]},
       {"tensors", file.tensors.size()},
       {"weights", weights},
       {"sha256", read.sha256}});
}

Node describe(const fs::path& file, const std::vector<fs::path>& labels) {
  if (labels.empty() && !file.empty()) {
    if (is_published_network(file)) return describe(read_published_network(file));
    if (is_network_file(file, NetworkKind::kSurvival))
      return describe(read_network<SurvivalNetwork>(file));
  }
  const auto value = load_network(file);
  Node node = describe(*value);
  if (labels.empty()) return node;
  const LabelSet set(labels);
  const std::optional<double> error =
      set.held_out_error(ValueLeaf({value, &value->network}), default_threads());
  if (!error) throw UserError("no game in these labels is held out: label more");
  node.add("held_out_labels", set.held_out());
  node.add("held_out_error", std::llround(*error));
  return node;
}

void define_info(Command& command) {
  auto& options = command.state<Options>();
  command.describe("Verifies the whole file. `runs` has the settings of each run that trained it.");
  command.option("FILE", options.file, "A .d7n, D7NET or D7LEAF file")
      .default_text("the built-in network");
  command.option(
      "--labels", options.labels,
      "Also show a value network's held-out error on this file, in points; may be repeated");
  add_format_option(command, options.format, {"text", "json"});
  command.example("drop7 network info runs/value/final.d7n --format json");
  command.run([&options] {
    print_facts(describe(model_file(options.file), options.labels), options.format);
  });
}

void convert(const Options& options) {
  const fs::path file = model_file(options.file);
  const OutputLock lock = lock_new_file(options.out, options.overwrite);
  const std::string bytes = tensor_file_bytes(
      is_published_network(file) ? read_published_network(file).file
                                 : to_published(read_network<SurvivalNetwork>(file).network));
  write_file(options.out, bytes);
  print(sha256_of(bytes_of(bytes)) + "  " + options.out.string() + '\n');
}

void define_convert(Command& command) {
  auto& options = command.state<Options>();
  command.describe(
      "A .d7n becomes a D7LEAF of the same function. A D7LEAF or a D7NET is verified and written "
      "as it is. Neither has room for the seeds trained on.");
  command.option("FILE", options.file, "A survival network").required();
  command.option("--out", options.out, "The new file").value_name("FILE").required();
  add_overwrite_option(command, options.overwrite);
  command.example("drop7 network convert runs/survival/final.d7n --out leaf.d7leaf");
  command.run([&options] { convert(options); });
}

const Subcommand kGroup(Activity::kTrain, "network",
                        "Inspect or convert a value or survival network");
const Subcommand kInfo(Activity::kTrain, "network info",
                       "Verify a network, and show its shape and history", define_info);
const Subcommand kConvert(Activity::kTrain, "network convert",
                          "Write a survival network in drop7-bench's format", define_convert);

}  // namespace
}  // namespace drop7::network_command
