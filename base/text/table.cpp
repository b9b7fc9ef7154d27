#include "base/text/table.h"

#include <fmt/format.h>

#include <algorithm>

namespace drop7 {
namespace {

// In characters, not bytes.
std::size_t width_of(const std::string& text) {
  return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

std::string text_table(std::vector<std::vector<std::string>> rows, std::string_view alignment) {
  std::vector<std::size_t> widths(alignment.size());
  for (auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] = printable(row[i]);
      widths.at(i) = std::max(widths[i], width_of(row[i]));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string padding(widths[i] - width_of(row[i]), ' ');
      line += (alignment[i] == 'r' ? padding + row[i] : row[i] + padding) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string decimal_text(double number, int digits) {
  return fmt::format("{:.{}f}", number, digits);
}

Cell::Cell(std::string its_key, std::string its_heading, Node its_value, NumberStyle style)
    : key(std::move(its_key)),
      heading(std::move(its_heading)),
      value(std::move(its_value)),
      is_figure(value.kind() == Node::Kind::kInteger || value.kind() == Node::Kind::kReal) {
  if (is_figure) text = style(value.real());
  if (value.kind() == Node::Kind::kText) text = value.text();
  if (value.kind() == Node::Kind::kBoolean) text = value.boolean() ? "yes" : "no";
  if (value.kind() == Node::Kind::kNull) text = "-";
}

Cell figure(std::string heading, std::string text) {
  Cell cell("", std::move(heading), std::move(text));
  cell.is_figure = true;
  return cell;
}

Cell minor_cell(Cell cell) {
  cell.is_minor = true;
  return cell;
}

Row operator+(Row row, const Row& more) {
  row.insert(row.end(), more.begin(), more.end());
  return row;
}

std::string table_text(const Table& table) {
  if (table.empty()) return {};
  std::vector<std::vector<std::string>> rows(table.size() + 1);
  std::string alignment;
  for (std::size_t i = 0; i < table.front().size(); ++i) {
    const auto any = [&](const auto& holds) {
      return std::ranges::any_of(table, [&](const Row& row) { return holds(row.at(i)); });
    };
    if (!any([](const Cell& cell) { return !cell.heading.empty() && !cell.text.empty(); }))
      continue;
    alignment += any([](const Cell& cell) { return cell.is_figure; }) ? 'r' : 'l';
    rows[0].push_back(table[0][i].heading);
    for (std::size_t row = 0; row < table.size(); ++row)
      rows[row + 1].push_back(table[row][i].text);
  }
  return text_table(rows, alignment);
}

Node row_node(const Row& row) {
  Node node = Node::table();
  for (const Cell& cell : row) {
    if (!cell.key.empty()) node.add(cell.key, cell.value);
  }
  return node;
}

Node table_node(const Table& table) {
  Node list = Node::list();
  for (const Row& row : table) list.push(row_node(row));
  return list;
}

}  // namespace drop7
