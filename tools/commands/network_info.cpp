#include "base/text/text.h"
#include "nnue/survival/network.h"
#include "nnue/value/network.h"
#include "policy/model_file.h"
#include "tools/cli/facts.h"
#include "tools/cli/shared_options.h"

namespace drop7 {
namespace {

struct Options {
  std::filesystem::path file;
  std::string format;
};

template <class Net>
Node describe(const NetworkFile<Net>& file) {
  const NetworkShape& shape = file.network.shape();
  Node runs = Node::list();
  for (const std::string& line : split(file.history.recipe, "\n")) runs.push(line);
  return Node::table({{"kind", Net::kKind == NetworkKind::kValue ? "value" : "survival"},
                      {"width", shape.width},
                      {"hidden_pairs", shape.pairs},
                      {"sha256", file.sha256},
                      {"checkpoint", !file.training_state.empty()},
                      {"moves_trained", file.history.moves},
                      {"seeds_read", seed_list(file.history.seeds_read)},
                      {"runs", runs}});
}

void show(Options options) {
  options.file = model_file(options.file);
  const bool survival =
      !options.file.empty() && is_network_file(options.file, NetworkKind::kSurvival);
  print_facts(survival ? describe(read_network<SurvivalNetwork>(options.file))
                       : describe(*load_network(options.file)),
              options.format);
}

void define(Command& command) {
  auto& options = command.state<Options>();
  command.describe("Verifies the whole file. `runs` has the settings of each run that trained it.");
  command.option("FILE", options.file, "A .d7n file").default_text("the built-in network");
  add_format_option(command, options.format, {"text", "json"});
  command.example("drop7 network info runs/value/final.d7n --format json");
  command.run([&options] { show(options); });
}

const Subcommand kGroup("network", "Inspect a value or survival network");
const Subcommand kEntry("network info", "Verify a network, and show its shape and history", define);

}  // namespace
}  // namespace drop7
