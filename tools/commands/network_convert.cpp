#include <fmt/format.h>

#include "base/files/file.h"
#include "base/files/lock.h"
#include "base/files/sha256.h"
#include "nnue/network_file.h"
#include "nnue/published/network.h"
#include "nnue/survival/to_published.h"
#include "search/model_file.h"
#include "tools/cli/command.h"
#include "tools/cli/shared_options.h"

namespace drop7::network_convert_command {
namespace {

struct Options {
  fs::path file;
  fs::path out;
  bool overwrite = false;
};

void convert(const Options& options) {
  const fs::path file = model_file(options.file);
  const OutputLock lock = lock_new_file(options.out, options.overwrite);
  const std::string bytes = tensor_file_bytes(
      is_published_network(file) ? read_published_network(file).file
                                 : to_published(read_network<SurvivalNetwork>(file).network));
  write_file(options.out, bytes);
  print(fmt::format("{}  {}\n", sha256_of(bytes_of(bytes)), options.out.string()));
}

void define(Command& command) {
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

const Subcommand kEntry(Activity::kTrain, "network convert",
                        "Write a survival network in the published format", define);

}  // namespace
}  // namespace drop7::network_convert_command
