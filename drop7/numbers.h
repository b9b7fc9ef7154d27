// Numbers as people type them, and as spreadsheets and NumPy save them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace drop7 {

// The whole text, trimmed, as a number. Digits may be grouped, like `1_000`, `1 000` or
// `1,000,000`. A whole number may be hexadecimal after `0x`, or like `2E+09` or `64.0`. A real is
// finite, and correctly rounded. What could be read in two ways is refused: `1.000` as a whole
// number, and `1,000` as a real.
std::optional<std::uint64_t> parse_unsigned(std::string_view text);
std::optional<std::int64_t> parse_integer(std::string_view text);
std::optional<double> parse_real(std::string_view text);

// A real in a table with that separator, which may also have a decimal comma. Throws UserError if
// its mark could be for thousands or for decimals.
std::optional<double> parse_cell_number(std::string_view text, char separator);

// With `mark` between each three digits.
std::string in_thousands(std::string digits, char mark);

// In lower case, with plain spaces and minus signs in place of a word processor's.
std::string plain_text(std::string_view typed);

}  // namespace drop7
