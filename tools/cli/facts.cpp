#include "tools/cli/facts.h"

#include <utility>

#include "tools/cli/command.h"

namespace drop7 {
namespace {

std::vector<std::string> lines_of(const Node& value) {
  if (value.kind() != Node::Kind::kList) return {Cell("", "", value).text};
  std::vector<std::string> lines;
  for (const Node& item : value.items()) lines.push_back(item.text());
  if (lines.empty()) lines.emplace_back("none recorded");
  return lines;
}

std::string csv_cell(const Cell& cell) {
  if (cell.value.kind() == Node::Kind::kNull) return "";
  return cell.value.kind() == Node::Kind::kText ? csv_field(cell.text) : to_json_line(cell.value);
}

std::string csv_line(const Row& row, std::string (*text_of)(const Cell&)) {
  std::vector<std::string> cells;
  for (const Cell& cell : row) {
    if (!cell.key.empty()) cells.push_back(text_of(cell));
  }
  return join(cells, ",") + '\n';
}

}  // namespace

std::string csv_header(const Row& row) {
  return csv_line(row, [](const Cell& cell) { return cell.key; });
}

void print_table(const Table& table, const std::string& format) {
  if (format != "csv")
    return print(format == "json" ? to_json(table_node(table)) : table_text(table));
  if (!table.empty()) print(csv_header(table.front()));
  for (const Row& row : table) print(csv_line(row, csv_cell));
}

void print_facts(const Node& facts, const std::string& format) {
  if (format == "json") return print(to_json(facts));
  std::vector<std::vector<std::string>> rows;
  for (const Node& fact : facts.members()) {
    std::string key = fact.key();
    for (const std::string& line : lines_of(fact)) rows.push_back({std::exchange(key, ""), line});
  }
  print(text_table(rows, "ll"));
}

}  // namespace drop7
