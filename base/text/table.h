#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace drop7 {

// Columns as wide as their widest cell. `alignment` has an l or an r for each.
std::string text_table(const std::vector<std::vector<std::string>>& rows,
                       std::string_view alignment);

}  // namespace drop7
