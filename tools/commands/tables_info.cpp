#include <fmt/format.h>

#include "ntuple/model.h"
#include "ntuple/published_format.h"
#include "search/model_file.h"
#include "tools/cli/facts.h"
#include "tools/cli/shared_options.h"

namespace drop7::tables_info_command {
namespace {

struct Options {
  fs::path file;
  std::string format;
};

Node describe(const TableFile& file) {
  const auto& [tables, history, learner_state, run_state] = file.model;
  const PublishedDigests published = published_digests(tables);
  return Node::table({{"layout", tables.layout.text()},
                      {"entries", tables.layout.entries()},
                      {"touched", history.touched},
                      {"stored", tables.stored_count()},
                      {"fingerprint", fmt::format("{:016x}", published.fingerprint)},
                      {"sha256", file.sha256},
                      {"published_sha256", published.sha256},
                      {"file_format", std::string(to_text(file.format))},
                      {"checkpoint", !learner_state.empty()},
                      {"moves_trained", history.moves},
                      {"seeds_read", seed_list(history.seeds_read)}});
}

void define(Command& command) {
  auto& options = command.state<Options>();
  command.describe(
      "Verifies the whole file. sha256 is the file's, after any decompression; published_sha256 is "
      "that of the same weights as a D7NTUP01 file.");
  command.option("FILE", options.file, "A .d7t or D7NTUP01 file").required();
  add_format_option(command, options.format, {"text", "json"});
  command.example("drop7 tables info runs/base/final.d7t --format json");
  command.run(
      [&options] { print_facts(describe(read_tables(model_file(options.file))), options.format); });
}

const Subcommand kGroup(Activity::kTrain, "tables",
                        "Inspect, convert, promote and edit n-tuple tables");
const Subcommand kEntry(Activity::kTrain, "tables info",
                        "Verify tables, and show their layout and hashes", define);

}  // namespace
}  // namespace drop7::tables_info_command
