#include "drop7/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "drop7/error.h"

namespace drop7 {
namespace {

// Drops the marks between the leading digits, if they part them into thousands.
std::string ungrouped(std::string text, char mark) {
  constexpr std::size_t kLongestNumber = 64;
  if (text.size() > kLongestNumber || text.find(mark) == std::string::npos) return text;
  const std::size_t first = text.starts_with('-') ? 1 : 0;
  const std::string grouped =
      text.substr(first, text.find_first_not_of(std::string("0123456789") + mark, first) - first);
  std::string digits = grouped;
  std::erase(digits, mark);
  if (digits.starts_with('0') || in_thousands(digits, mark) != grouped) return text;
  return text.replace(first, grouped.size(), digits);
}

// Like 1,234 or 1.234.
bool could_be_thousands_or_decimals(const std::string& bare, char mark) {
  const std::string digits = ungrouped(bare, mark);
  return digits.size() + 1 == bare.size() && digits.find_first_of(".,e") == std::string::npos;
}

// Without the spaces around it, a leading plus, or the marks that can only group its digits.
std::string bare_number(std::string_view typed) {
  constexpr const char* kSpaces = " \t\r\n\f\v";
  std::string text = plain_text(typed);
  text.erase(text.find_last_not_of(kSpaces) + 1).erase(0, text.find_first_not_of(kSpaces));
  if (text.starts_with('+') && !text.starts_with("+-")) text.erase(0, 1);
  const auto is_digit = [&](std::size_t i) {
    return i < text.size() && std::isxdigit(static_cast<unsigned char>(text[i])) != 0;
  };
  std::string bare;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '_' || !is_digit(i - 1) || !is_digit(i + 1)) bare += text[i];
  }
  return ungrouped(ungrouped(std::move(bare), ' '), '\'');
}

template <class Number, class... Base>
std::optional<Number> convert(std::string_view text, Base... base) {
  Number number{};
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), number, base...);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return std::isfinite(number) ? std::optional(number) : std::nullopt;
}

}  // namespace

std::optional<double> parse_real(std::string_view text) {
  const std::string bare = bare_number(text);
  if (could_be_thousands_or_decimals(bare, ',')) return std::nullopt;
  return convert<double>(ungrouped(bare, ','));
}

std::optional<std::uint64_t> parse_unsigned(std::string_view text) {
  const std::string bare = ungrouped(bare_number(text), ',');
  if (bare.starts_with("0x")) return convert<std::uint64_t>(std::string_view(bare).substr(2), 16);
  if (bare.find_first_of(".e") == std::string::npos) return convert<std::uint64_t>(bare, 10);
  const double real = convert<double>(bare).value_or(-1);
  const bool is_whole = real >= 0 && real < 0x1p53 && real == std::floor(real);
  if (!is_whole || could_be_thousands_or_decimals(bare, '.')) return std::nullopt;
  return static_cast<std::uint64_t>(real);
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  const std::string bare = bare_number(text);
  const bool negative = bare.starts_with('-') && bare.find_first_of("+ \t") != 1;
  const auto size = negative ? parse_unsigned(bare.substr(1)) : parse_unsigned(text);
  if (!size || *size > INT64_MAX) return std::nullopt;
  return static_cast<std::int64_t>(*size) * (negative ? -1 : 1);
}

std::optional<double> parse_cell_number(std::string_view text, char separator) {
  std::string bare = bare_number(text);
  // Where semicolons part the cells, a point is often a mark for thousands.
  if (could_be_thousands_or_decimals(bare, ',') ||
      (separator == ';' && could_be_thousands_or_decimals(bare, '.'))) {
    throw UserError(fmt::format(
        "the mark in '{}' could be for thousands or decimals: save the numbers with no mark for "
        "thousands, and not with three decimals",
        bare));
  }
  if (const auto number = convert<double>(ungrouped(bare, ','))) return number;
  bare = ungrouped(bare, '.');
  std::ranges::replace(bare, ',', '.');
  return convert<double>(bare);
}

std::string in_thousands(std::string digits, char mark) {
  for (auto i = std::ssize(digits) - 3; i > 0; i -= 3) digits.insert(i, 1, mark);
  return digits;
}

std::string plain_text(std::string_view typed) {
  std::string text;
  for (const char c : typed) {
    text += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    if ((c & 0x80) == 0) continue;
    for (const auto& [fancy, plain] : {std::pair<std::string_view, char>{"\u00a0", ' '},
                                       {"\u202f", ' '},
                                       {"−", '-'},
                                       {"–", '-'}}) {
      if (text.ends_with(fancy)) text.replace(text.size() - fancy.size(), fancy.size(), 1, plain);
    }
  }
  return text;
}

}  // namespace drop7
