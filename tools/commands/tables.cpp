// The commands that inspect tables, and those that write new ones from them.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/table_reads.h"
#include "ntuple/dense.h"
#include "ntuple/edits.h"
#include "ntuple/formats.h"
#include "search/model_file.h"
#include "search/named/policy_fields.h"
#include "tools/cli/command.h"
#include "tools/cli/facts.h"
#include "train/jobs/table_edit.h"

namespace drop7::tables_command {
namespace {

struct Options {
  fs::path file;
  std::string format;  // of what is printed, or of the new file
  fs::path out;
  bool overwrite = false;
  bool keep_accumulators = false;
  std::string fill;
  PolicySpec policy;  // whose reads are counted
  int moves = 200;
};

Options& add_file(Command& command) {
  auto& options = command.state<Options>();
  command.option("FILE", options.file, "A .d7t or D7NTUP01 file").required();
  return options;
}

Node facts_of(const TableFile& file) {
  const Tables& tables = file.model.tables;
  const PublishedDigests digests = tables.layout.is_published()
                                       ? published_digests(tables)
                                       : PublishedDigests{fingerprint(tables), ""};
  return Node::table({{"layout", tables.layout.text()},
                      {"entries", tables.layout.entries()},
                      {"reads", tables.layout.read_count()},
                      {"touched", file.model.history.touched},
                      {"stored", tables.stored_count()},
                      {"fingerprint", fmt::format("{:016x}", digests.fingerprint)},
                      {"sha256", file.sha256},
                      {"published_sha256", text_or_null(digests.sha256)},
                      {"file_format", std::string(to_text(file.format))},
                      {"checkpoint", !file.model.learner_state.empty()},
                      {"moves_trained", file.model.history.moves},
                      {"seeds_read", to_node(file.model.history.seeds_read)}});
}

Table families_of(const Layout& layout) {
  Table table;
  for (int index = 0; index < std::ssize(layout.families()); ++index) {
    const TableFamily& family = layout.families()[index];
    const auto tables = std::ranges::count(layout.tables(), index, &TableShape::family);
    const auto first = std::ranges::find(layout.tables(), index, &TableShape::family);
    table.push_back({{"family", "family", family.text()},
                     {"drawing", "", Node::list(family.drawing)},
                     {"reads", "reads",
                      layout.reads_end(index) - (index == 0 ? 0 : layout.reads_end(index - 1))},
                     {"tables", "tables", tables},
                     {"entries", "entries", std::uint64_t{first->entries} * tables}});
  }
  return table;
}

void show_info(const Options& options) {
  const TableFile file = read_tables(model_file(options.file));
  const Table families = families_of(file.model.tables.layout);
  Node facts = facts_of(file);
  if (options.format == "json") facts.add("families", table_node(families));
  print_facts(facts, options.format);
  if (options.format == "json") return;
  for (const Row& row : families) {
    const Node family = row_node(row);
    print(fmt::format("\n{}: {} of {}, with {} entries\n", family.at("family").text(),
                      counted(family.at("reads").real(), "read"),
                      counted(family.at("tables").real(), "table"),
                      with_commas(family.at("entries").real())));
    for (const Node& line : family.at("drawing").items())
      print(fmt::format("    {}\n", fmt::join(line.text(), " ")));
  }
}

void define_info(Command& command) {
  Options& options = add_file(command);
  command.describe(
      "Verifies the whole file. sha256 is the file's, after any decompression; published_sha256 is "
      "that of the same weights as a D7NTUP01 file, for a published layout. Each family is drawn.");
  add_format_option(command, options.format, {"text", "json"});
  command.example("drop7 tables info runs/base/final.d7t --format json");
  command.run([&options] { show_info(options); });
}

void show_fill(const Options& options) {
  const fs::path file = model_file(options.file);
  const Tables tables = read_tables(file).model.tables;
  std::vector<FillRow> rows = touched_by_fill(tables);
  const bool counts_reads = !options.policy.policy.empty();
  const ReadCounts counts =
      counts_reads ? count_search_reads(file, options.policy, options.moves, rows) : ReadCounts();

  const Node any = options.format == "json" ? Node() : "any";
  Table table;
  for (const FillRow& row : rows) {
    // A published layout's settings hold for all of its families, so their names are enough.
    const TableFamily& family = tables.layout.families()[row.family];
    const double share = static_cast<double>(row.census.touched) / row.possible;
    Row& cells = table.emplace_back(
        Row{{"family", "family", tables.layout.is_published() ? family.name() : family.text()},
            {"rise", "rise", row.moves_until_rise == 0 ? any : row.moves_until_rise},
            {"discs", "discs", row.discs},
            {"possible", "possible", row.possible},
            {"touched", "touched", row.census.touched},
            {"share", "share", share, decimals<6>},
            {"mean", "mean", row.census.mean(), decimals<4>}});
    if (!counts_reads) continue;
    cells.emplace_back("reads", "reads", row.reads);
    cells.emplace_back("untouched_reads", "untouched", row.untouched_reads);
  }
  if (!counts_reads) return print_table(table, options.format);

  const auto boards = static_cast<double>(std::max<std::uint64_t>(counts.boards, 1));
  const Row search = {{"policy", "search", counts.policy},
                      {"moves", "moves", options.moves},
                      {"boards", "boards sampled", counts.boards},
                      {"untouched_read_share", "reads that are untouched",
                       counts.untouched_reads / boards / tables.layout.read_count(), percent<3>},
                      {"untouched_board_share", "boards that read any",
                       counts.boards_with_untouched / boards, percent<1>}};
  if (options.format == "json")
    return print(to_json(Node::table({{"search", row_node(search)}, {"fill", table_node(table)}})));
  print_table(table, options.format);
  if (options.format == "text") print("\n" + table_text({search}));
}

void define_fill(Command& command) {
  Options& options = add_file(command);
  const Option policy = add_policy_name_option(command, options.policy, "--policy",
                                               "Also count the entries that this search reads, "
                                               "like ntuple-d3s7 or 'ntuple-tree untouched=0'");
  command
      .option("--moves", options.moves, "The moves that it plays, in games of no seed", 1, 100'000)
      .needs(policy);
  command.describe(
      "For each family, by rise counter and number of discs in the pattern: the share of possible "
      "patterns that training has updated, and the mean of their weights in bonuses of 17,000 "
      "points.");
  add_format_option(command, options.format, {"text", "csv", "json"});
  command.example("drop7 tables fill runs/base/final.d7t --policy ntuple-d3s7");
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
      .option("--fill", options.fill,
              "Buckets by occupied cells or by the tallest column: occ5, hgt5, or edges like "
              "occ:15:25")
      .required();
  command.describe("Every board keeps its value. `train tables --init-from` promotes by itself.");
  command.example("drop7 tables promote runs/base/final.d7t --fill occ5 --out occ5.d7t");
  command.run([&options] {
    const FillBuckets fill = reading("--fill", [&] { return FillBuckets(to_lower(options.fill)); });
    rewrite(options, [&](TableModel& model) {
      const Layout old = model.tables.layout;
      if (fill.count() == 1 || old.text().find("fill=") != std::string::npos) {
        throw UserError(old.text() + " cannot be promoted to " + fill.text() +
                        ": promotion gives buckets to tables that have none");
      }
      model.tables = grown_tables(model.tables, Layout(old.text() + "," + fill.text()));
      model.history.touched *= fill.count();
    });
  });
}

void define_edit(Command& command) {
  Options& options = add_files(command);
  auto& edit = command.job<TableEdit>();
  command.describe(
      "An entry is untouched if it equals the starting value. No other entry moves. Tables that "
      "were edited already are refused.");
  command.example("drop7 tables edit runs/base/final.d7t --edit zeroed --out zeroed.d7t");
  command.example("drop7 tables edit runs/base/final.d7t --price 0.5 --out half.d7t");
  command.run([&options, &edit] {
    edit.check();
    rewrite(options, [&](TableModel& model) { model.tables = edit.applied_to(model.tables); });
  });
}

const Subcommand kGroup(Activity::kTrain, "tables",
                        "Inspect, convert, promote and edit n-tuple tables");
const Subcommand kInfo(Activity::kTrain, "tables info",
                       "Verify tables, and show their layout and hashes", define_info);
const Subcommand kFill(Activity::kTrain, "tables fill",
                       "Report touched entries by fill, and how often a search reads others",
                       define_fill);
const Subcommand kConvert(Activity::kTrain, "tables convert", "Convert between .d7t and D7NTUP01",
                          define_convert);
const Subcommand kPromote(Activity::kTrain, "tables promote", "Copy tables into fill buckets",
                          define_promote);
const Subcommand kEdit(Activity::kTrain, "tables edit",
                       "Set the entries that training never updated", define_edit);

}  // namespace
}  // namespace drop7::tables_command
