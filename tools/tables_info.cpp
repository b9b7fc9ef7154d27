#include <fmt/core.h>

#include "ntuple/model.h"
#include "ntuple/published_format.h"
#include "screen/summary.h"
#include "store/text.h"
#include "tools/shared_options.h"

namespace drop7 {
namespace {

struct Options {
  std::filesystem::path file;
  std::string format;
};

Node describe(const TableFile& file) {
  const auto& [tables, history, learner_state, run_state] = file.model;
  const PublishedDigests published = published_digests(tables);
  Node seeds = Node::list();
  for (const SeedRange& range : history.seeds_read) seeds.push(to_text(range));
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
                      {"seeds_read", seeds}});
}

std::string for_people(const Node& value) {
  if (value.kind() == Node::Kind::kBoolean) return value.boolean() ? "yes" : "no";
  if (value.kind() == Node::Kind::kInteger) return with_commas(value.real());
  if (value.kind() == Node::Kind::kText) return value.text();
  std::vector<std::string> items;
  for (const Node& item : value.items()) items.push_back(item.text());
  return items.empty() ? "none recorded" : join(items, " ");
}

void show(const Options& options) {
  const Node info = describe(read_tables(options.file));
  std::vector<std::vector<std::string>> rows;
  for (const Node& member : info.members()) rows.push_back({member.key(), for_people(member)});
  print(options.format == "json" ? to_json(info) : text_table(rows, "ll"));
}

void define(Command& command) {
  auto& options = command.state<Options>();
  command.describe(
      "Verifies the whole file. sha256 is the file's, after any decompression; published_sha256 is "
      "that of the same weights as a D7NTUP01 file.");
  command.option("FILE", options.file, "A .d7t or D7NTUP01 file").required();
  add_format_option(command, options.format, {"text", "json"});
  command.example("drop7 tables info runs/base/final.d7t --format json");
  command.run([&options] { show(options); });
}

const Subcommand kGroup("tables", "Inspect, convert, promote and edit n-tuple tables");
const Subcommand kEntry("tables info", "Verify tables, and show their layout and hashes", define);

}  // namespace
}  // namespace drop7
