// One table of results, which is rendered as text and JSON here, and as HTML in
// base/pages/page.h. Each cell says what its column is called, so a column is one line:
//
//   table.push_back({{"name", "arm", arm.name},
//                    {"mean", "mean score", mean, signed_with_commas},
//                    {"sd", "", sd}});
#pragma once

#include <string>
#include <vector>

#include "base/text/document.h"

namespace drop7 {

// How a number is shown to people.
using NumberStyle = std::string (*)(double);
std::string decimal_text(double number, int digits);
template <int kDigits>
std::string decimals(double number) {
  return decimal_text(number, kDigits);
}
// Of a share, like "62%".
template <int kDigits>
std::string percent(double share) {
  return decimal_text(100 * share, kDigits) + '%';
}

struct Cell {
  // A cell without a key is only for people, and one without a heading only for scripts. People see
  // a null as "-", and a truth as yes or no.
  Cell(std::string its_key, std::string its_heading, Node its_value,
       NumberStyle style = with_commas);

  std::string key;
  std::string heading;
  Node value;
  std::string text;
  bool is_figure;  // which is set to the right

  // These three are for a page: see base/pages/page.h.
  std::string markup;
  std::string heading_markup;
  bool is_minor = false;
};

// A figure that is put in words already, like "332,968 ± 7,712". It is only for people.
Cell figure(std::string heading, std::string text);
// On a page it goes in small type, under the cell before it.
Cell minor_cell(Cell cell);

// Every row of a table has the same columns.
using Row = std::vector<Cell>;
using Table = std::vector<Row>;
Row operator+(Row row, const Row& more);

// A column that is empty in every row is left out. A table with no rows gives no text.
std::string table_text(const Table& table);
// An object, and a list of them.
Node row_node(const Row& row);
Node table_node(const Table& table);

}  // namespace drop7
