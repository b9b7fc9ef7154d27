#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/spirit/home/x3.hpp>

#include "base/text/document.h"
#include "base/text/text.h"

namespace drop7 {
namespace {

namespace x3 = boost::spirit::x3;

// Removes the first row from `text`. The grammar is that of RFC 4180, with spaces allowed around a
// quoted cell.
std::vector<std::string> take_csv_row(std::string_view& text, char separator) {
  std::vector<std::string> cells;
  const auto keep = [&](const auto& context) {
    if (cells.size() == kMostCsvColumns)
      throw UserError("a row may have at most " + with_commas(kMostCsvColumns) + " cells");
    const std::string_view cell(x3::_attr(context).begin(), x3::_attr(context).end());
    cells.push_back(boost::replace_all_copy(std::string(trim(cell)), "\"\"", "\""));
  };
  const auto spaces = *x3::lit(' ');
  const auto quoted = spaces >> '"' >> x3::raw[*(~x3::char_('"') | "\"\"")][keep] >> '"' >> spaces;
  const auto bare = x3::raw[*(~x3::char_("\"\n") - separator)][keep];
  const char* rest = text.data();
  const char* end = rest + text.size();
  if (!x3::parse(rest, end, (quoted | bare) % separator >> ('\n' | x3::eoi)))
    throw UserError("a quotation mark is astray: put its cell in quotes, and double it");
  text = {rest, end};
  return cells;
}

}  // namespace

void for_each_csv_row(std::string_view text, char separator, int first_line,
                      const std::function<void(std::vector<std::string>)>& visit) {
  for (std::int64_t line = first_line; !text.empty();) {
    const char* start = text.data();
    reading("line " + std::to_string(line), [&] {
      std::vector<std::string> cells = take_csv_row(text, separator);
      if (!std::ranges::all_of(cells, &std::string::empty)) visit(std::move(cells));
    });
    line += std::count(start, text.data(), '\n');
  }
}

}  // namespace drop7
