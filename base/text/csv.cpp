
#include <csv.h>

#include <algorithm>
#include <memory>

#include "base/text/document.h"
#include "base/text/text.h"

namespace drop7 {

void for_each_csv_row(std::string_view text, char separator, int first_line,
                      const std::function<void(std::vector<std::string>)>& visit) {
  using Rows = std::vector<std::vector<std::string>>;
  const auto add_cell = [](void* bytes, std::size_t size, void* rows) {
    std::vector<std::string>& row = static_cast<Rows*>(rows)->back();
    if (row.size() <= kMostCsvColumns) row.emplace_back(trim({static_cast<char*>(bytes), size}));
  };
  const auto end_row = [](int /*ending*/, void* rows) { static_cast<Rows*>(rows)->emplace_back(); };
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
  csv_set_delim(&parser, separator);
  csv_set_space_func(&parser, [](unsigned char c) { return c == ' ' ? 1 : 0; });
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&parser, csv_free);

  // The parser is fed a line at a time, so that a complaint can name the one where its row began.
  Rows rows(1);
  for (int line = first_line, first = line; !text.empty(); ++line) {
    const std::size_t size = std::min(text.find('\n'), text.size() - 1) + 1;

    csv_set_blk_size(&parser,
                     std::max(size, csv_get_buffer_size(&parser)));  // linear in a long cell
    reading("line " + std::to_string(first), [&] {
      if (csv_parse(&parser, text.data(), size, add_cell, end_row, &rows) != size ||
          (size == text.size() && csv_fini(&parser, add_cell, end_row, &rows) != 0)) {
        throw UserError("a quotation mark is astray: put its cell in quotes, and double it");
      }
      if (rows[0].size() > kMostCsvColumns)
        throw UserError("a row may have at most " + with_commas(kMostCsvColumns) + " cells");
      if (rows.size() > 1 || (first == line && trim(text.substr(0, size)).empty()))
        first = line + 1;
      if (rows.size() == 1) return;
      if (!std::ranges::all_of(rows[0], &std::string::empty)) visit(std::move(rows[0]));
      rows.assign(1, {});
    });
    text.remove_prefix(size);
  }
}

}  // namespace drop7
