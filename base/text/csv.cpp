#include "base/text/csv.h"

#include <algorithm>

#include "base/text/document.h"
#include "base/text/text.h"

namespace drop7 {

void for_each_csv_row(std::string_view text,
                      const std::function<void(std::vector<std::string>)>& visit) {
  for (int line = 1; !text.empty();) {
    const std::string place = "line " + std::to_string(line);
    std::vector<std::string> cells(1);
    bool quoted = false;
    std::size_t at = 0;
    for (; at < text.size() && (quoted || text[at] != '\n'); ++at) {
      if (text[at] == '"' && !(quoted && text.substr(at + 1).starts_with('"'))) {
        quoted = !quoted;
      } else if (text[at] == ',' && !quoted) {
        cells.emplace_back();
      } else {
        cells.back() += text[at];
        if (text[at] == '"') ++at;
      }
    }
    if (quoted) throw UserError(place + ": a quotation is never closed");
    line += 1 + static_cast<int>(std::ranges::count(text.substr(0, at), '\n'));
    text.remove_prefix(std::min(at + 1, text.size()));
    for (std::string& cell : cells) cell = std::string(trim(cell));
    if (!std::ranges::all_of(cells, &std::string::empty))
      reading(place, [&] { visit(std::move(cells)); });
  }
}

}  // namespace drop7
