#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace drop7 {

// Takes clean text (see base/text/text.h). Cells are trimmed, and may be in double quotes; blank
// rows are passed over. Puts the row's line before any UserError from `visit`.
void for_each_csv_row(std::string_view text,
                      const std::function<void(std::vector<std::string>)>& visit);

}  // namespace drop7
