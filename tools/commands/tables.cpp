// The commands that inspect tables, and those that write new ones from them.

#include <fmt/format.h>

#include "ntuple/census.h"
#include "ntuple/edits.h"
#include "ntuple/formats.h"
#include "search/model_file.h"
#include "tools/cli/facts.h"
#include "tools/cli/shared_options.h"

namespace drop7::tables_command {
namespace {

struct Options {
  fs::path file;
  std::string format;  // of what is printed, or of the new file
  fs::path out;
  bool overwrite = false;
  bool keep_accumulators = false;
  std::string change;  // the fill, or the edit
  std::optional<float> price;
};

Options& add_file(Command& command) {
  auto& options = command.state<Options>();
  command.option("FILE", options.file, "A .d7t or D7NTUP01 file").required();
  return options;
}

Node facts_of(const TableFile& file) {
  const Tables& tables = file.model.tables;
  const PublishedDigests published = published_digests(tables);
  return Node::table({{"layout", tables.layout.text()},
                      {"entries", tables.layout.entries()},
                      {"touched", file.model.history.touched},
                      {"stored", tables.stored_count()},
                      {"fingerprint", fmt::format("{:016x}", published.fingerprint)},
                      {"sha256", file.sha256},
                      {"published_sha256", published.sha256},
                      {"file_format", std::string(to_text(file.format))},
                      {"checkpoint", !file.model.learner_state.empty()},
                      {"moves_trained", file.model.history.moves},
                      {"seeds_read", to_node(file.model.history.seeds_read)}});
}

void define_info(Command& command) {
  Options& options = add_file(command);
  command.describe(
      "Verifies the whole file. sha256 is the file's, after any decompression; published_sha256 is "
      "that of the same weights as a D7NTUP01 file.");
  add_format_option(command, options.format, {"text", "json"});
  command.example("drop7 tables info runs/base/final.d7t --format json");
  command.run(
      [&options] { print_facts(facts_of(read_tables(model_file(options.file))), options.format); });
}

void show_fill(const Options& options) {
  const Node any = options.format == "json" ? Node() : "any";
  Table table;
  for (const FillRow& row : touched_by_fill(read_tables(model_file(options.file)).model.tables)) {
    const double share = static_cast<double>(row.census.touched) / row.possible;
    table.push_back({{"family", "family", std::string(row.family)},
                     {"rise", "rise", row.moves_until_rise == 0 ? any : row.moves_until_rise},
                     {"discs", "discs", row.discs},
                     {"possible", "possible", row.possible},
                     {"touched", "touched", row.census.touched},
                     {"share", "share", share, decimals<6>},
                     {"mean", "mean", row.census.mean(), decimals<4>}});
  }
  if (table.empty()) throw UserError(options.file.string() + " has neither row nor column tables");
  print_table(table, options.format);
}

void define_fill(Command& command) {
  Options& options = add_file(command);
  command.describe(
      "For row and column tables, by rise counter and number of discs: the share of possible "
      "patterns that training has updated, and the mean of their weights in bonuses of 17,000 "
      "points.");
  add_format_option(command, options.format, {"text", "csv", "json"});
  command.example("drop7 tables fill runs/base/final.d7t");
  command.run([&options] { show_fill(options); });
}

TableFormat format_of(const Options& options) {
  const std::string kind =
      options.format.empty() ? to_lower(options.out.extension().string()) : options.format;
  if (kind == "d7t" || kind == ".d7t") return TableFormat::kMapped;
  if (kind == "published" || kind == ".bin") return TableFormat::kPublished;
  if (kind == "zstd" || kind == ".zst") return TableFormat::kPublishedZstd;
  throw UserError(options.out.string() +
                  " does not end in .d7t, .bin or .zst, so name its format with --to");
}

void rewrite(const Options& options, const std::function<void(TableModel&)>& change) {
  const TableFormat format = format_of(options);
  const bool keep = options.keep_accumulators;
  const OutputLock lock = lock_new_file(options.out, options.overwrite);
  TableFile file = read_tables(model_file(options.file),
                               keep ? TableReading::kWithAccumulators : TableReading::kVerified);
  TableModel model{std::move(file.model.tables), file.model.history};
  if (keep && !model.tables.has_accumulators())
    throw UserError(options.file.string() + " has no accumulators; a checkpoint does");
  reading(options.file.string(), [&] { change(model); });
  print(write_tables(options.out, model, format, keep) + "  " + options.out.string() + '\n');
}

Options& add_files(Command& command) {
  Options& options = add_file(command);
  command.option("--out", options.out, "The new file").value_name("FILE").required();
  command
      .choice("--to", options.format, "Its format; the last two are D7NTUP01",
              {"d7t", "published", "zstd"})
      .default_text("by its ending: .d7t, .bin or .zst");
  add_overwrite_option(command, options.overwrite);
  return options;
}

void define_convert(Command& command) {
  Options& options = add_files(command);
  command.flag("--accumulators", options.keep_accumulators, "Keep the accumulators E and A");
  command.describe("Prints the new file's SHA-256. D7NTUP01 has no room for the seeds trained on.");
  command.example("drop7 tables convert published.bin.zst --out published.d7t");
  command.example("drop7 tables convert runs/base/final.d7t --out base.bin.zst");
  command.run([&options] { rewrite(options, [](TableModel&) {}); });
}

void define_promote(Command& command) {
  Options& options = add_files(command);
  command
      .choice("--fill", options.change, "Buckets by occupied cells, or by the tallest column",
              {"occ5", "hgt5"})
      .required();
  command.describe("Every board keeps its value. `train tables --init-from` promotes by itself.");
  command.example("drop7 tables promote runs/base/final.d7t --fill occ5 --out occ5.d7t");
  command.run([&options] {
    rewrite(options, [&](TableModel& model) {
      const Layout layout(model.tables.layout.without_fill().text() + ",fill=" + options.change);
      model.tables = promoted(model.tables, layout);
      model.history.touched *= kFillBuckets;
    });
  });
}

Tables edited(const Tables& tables, const Options& options) {
  if (options.change == "classmean") return with_class_means(tables);
  return with_untouched_priced(tables, options.price ? *options.price * tables.starting_value : 0);
}

void define_edit(Command& command) {
  Options& options = add_files(command);
  const Option named = command.choice("--edit", options.change,
                                      "Set untouched entries to 0, or to the mean of their class",
                                      {"zeroed", "classmean"});
  command.option("--price", options.price, "Set them to this share of the starting value", 0, 1)
      .excludes(named);
  command.describe(
      "An entry is untouched if it equals the starting value. No other entry moves. Tables that "
      "were edited already are refused.");
  command.example("drop7 tables edit runs/base/final.d7t --edit zeroed --out zeroed.d7t");
  command.example("drop7 tables edit runs/base/final.d7t --price 0.5 --out half.d7t");
  command.run([&options] {
    if (options.change.empty() && !options.price)
      throw UserError("name the edit with --edit or --price");
    rewrite(options, [&](TableModel& model) { model.tables = edited(model.tables, options); });
  });
}

const Subcommand kGroup(Activity::kTrain, "tables",
                        "Inspect, convert, promote and edit n-tuple tables");
const Subcommand kInfo(Activity::kTrain, "tables info",
                       "Verify tables, and show their layout and hashes", define_info);
const Subcommand kFill(Activity::kTrain, "tables fill", "Report touched entries by fill",
                       define_fill);
const Subcommand kConvert(Activity::kTrain, "tables convert", "Convert between .d7t and D7NTUP01",
                          define_convert);
const Subcommand kPromote(Activity::kTrain, "tables promote", "Copy tables into five fill buckets",
                          define_promote);
const Subcommand kEdit(Activity::kTrain, "tables edit", "Give the untouched entries another value",
                       define_edit);

}  // namespace
}  // namespace drop7::tables_command
