#pragma once

#include <string_view>

namespace drop7 {

// Of this library.
std::string_view program_version();

// Names all that decides a seed's game, given the columns played. Games under two names are never
// joined.
constexpr std::string_view kRulesName = "hardcore-1";

}  // namespace drop7
