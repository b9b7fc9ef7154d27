#include <fmt/format.h>

#include "base/text/document.h"
#include "base/text/text.h"
#include "drop7/error.h"
#include "ntuple/census.h"
#include "ntuple/model.h"
#include "search/model_file.h"
#include "tools/cli/shared_options.h"

namespace drop7::tables_fill_command {
namespace {

struct Options {
  fs::path file;
  std::string format;
};

double share_of(const FillRow& row) {
  return static_cast<double>(row.census.touched) / static_cast<double>(row.possible);
}

Node row_node(const FillRow& row) {
  return Node::table({{"family", std::string(row.family)},
                      {"rise", row.moves_until_rise == 0 ? Node() : Node(row.moves_until_rise)},
                      {"discs", row.discs},
                      {"possible", row.possible},
                      {"touched", row.census.touched},
                      {"share", share_of(row)},
                      {"mean", row.census.mean()}});
}

std::vector<std::string> row_cells(const FillRow& row) {
  return {std::string(row.family),
          row.moves_until_rise == 0 ? "any" : std::to_string(row.moves_until_rise),
          std::to_string(row.discs),
          std::to_string(row.possible),
          std::to_string(row.census.touched),
          fmt::format("{:.6f}", share_of(row)),
          row.census.touched == 0 ? "" : fmt::format("{:.4f}", row.census.mean())};
}

void show(const Options& options) {
  const std::vector<FillRow> rows =
      touched_by_fill(read_tables(model_file(options.file)).model.tables);
  if (rows.empty()) throw UserError(options.file.string() + " has neither row nor column tables");
  Node list = Node::list();
  std::vector<std::vector<std::string>> cells = {
      {"family", "rise", "discs", "possible", "touched", "share", "mean"}};
  for (const FillRow& row : rows) {
    list.push(row_node(row));
    cells.push_back(row_cells(row));
  }
  if (options.format == "csv") {
    for (const std::vector<std::string>& line : cells) print(join(line, ",") + "\n");
  } else {
    print(options.format == "json" ? to_json(list) : text_table(cells, "lrrrrrr"));
  }
}

void define(Command& command) {
  auto& options = command.state<Options>();
  command.describe(
      "For row and column tables, by rise counter and number of discs: the share of possible "
      "patterns that training has updated, and the mean of their weights in bonuses of 17,000 "
      "points.");
  command.option("FILE", options.file, "A .d7t or D7NTUP01 file").required();
  add_format_option(command, options.format, {"text", "csv", "json"});
  command.example("drop7 tables fill runs/base/final.d7t");
  command.run([&options] { show(options); });
}

const Subcommand kEntry(Activity::kTrain, "tables fill", "Report touched entries by fill", define);

}  // namespace
}  // namespace drop7::tables_fill_command
