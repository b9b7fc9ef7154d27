// The part of base/text/text.h that reads and writes numbers.

#include <fmt/format.h>

#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/text/text.h"

namespace drop7 {
namespace {

// Drops a leading plus, and each underscore that stands between two digits.
std::string bare_number(std::string_view typed) {
  std::string_view text = trim(typed);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const auto is_digit = [&](std::size_t i) {
    return i < text.size() && std::isxdigit(static_cast<unsigned char>(text[i])) != 0;
  };
  std::string bare;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '_' || !is_digit(i - 1) || !is_digit(i + 1)) bare += text[i];
  }
  return to_lower(bare);
}

template <class Number, class... Base>
std::optional<Number> convert(std::string_view text, Base... base) {
  Number number{};
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), number, base...);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

constexpr double kLargestExactWhole = 0x1p53;

}  // namespace

std::optional<double> parse_real(std::string_view text) {
  const auto number = convert<double>(bare_number(text));
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<std::uint64_t> parse_unsigned(std::string_view text) {
  const std::string bare = bare_number(text);
  if (bare.starts_with("0x")) return convert<std::uint64_t>(std::string_view(bare).substr(2), 16);
  if (bare.find('e') == std::string::npos) return convert<std::uint64_t>(bare, 10);
  const auto real = parse_real(text);
  if (!real || *real < 0 || *real > kLargestExactWhole || *real != std::floor(*real)) {
    return std::nullopt;
  }
  return static_cast<std::uint64_t>(*real);
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  text = trim(text);
  const bool negative = text.starts_with('-') && text.find_first_of("+ \t") != 1;
  const auto size = parse_unsigned(text.substr(negative ? 1 : 0));
  if (!size || *size > std::numeric_limits<std::int64_t>::max()) return std::nullopt;
  return static_cast<std::int64_t>(*size) * (negative ? -1 : 1);
}

std::optional<std::uint64_t> parse_byte_count(std::string_view text) {
  std::string typed = to_lower(trim(text));
  if (typed.ends_with("ib")) typed.resize(typed.size() - 2);
  if (typed.ends_with('b')) typed.pop_back();
  const auto unit = typed.empty() ? std::string::npos : std::string_view("kmgt").find(typed.back());
  if (unit != std::string::npos) typed.pop_back();
  const auto count = parse_real(typed);
  if (!count || *count < 0) return std::nullopt;
  const double bytes = std::ldexp(*count, unit == std::string::npos ? 0 : 10 * (unit + 1));
  if (bytes > kLargestExactWhole) return std::nullopt;
  return static_cast<std::uint64_t>(bytes);
}

std::string with_commas(double number) {
  std::string digits = fmt::format("{:.0f}", std::abs(number));
  for (auto i = std::ssize(digits) - 3; i > 0; i -= 3) digits.insert(i, ",");
  return number < 0 && digits != "0" ? "-" + digits : digits;
}

std::string signed_with_commas(double number) {
  const std::string text = with_commas(number);
  return text == "0" || text.starts_with('-') ? text : "+" + text;
}

std::string duration_text(double seconds) {
  if (seconds < 9.95) return fmt::format("{:.1f}s", seconds);
  const auto whole = std::llround(std::min(seconds, kLargestExactWhole));
  if (whole < 60) return fmt::format("{}s", whole);
  if (whole < 3600) return fmt::format("{}m {:02}s", whole / 60, whole % 60);
  if (whole < 86'400) return fmt::format("{}h {:02}m", whole / 3600, whole / 60 % 60);
  return fmt::format("{}d {}h", whole / 86'400, whole / 3600 % 24);
}

std::string byte_count_text(std::uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} bytes", bytes);
  constexpr std::array kUnits = {"KiB", "MiB", "GiB", "TiB"};
  double count = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; count >= 1024 && unit + 1 < kUnits.size(); ++unit) count /= 1024;
  return fmt::format("{:.1f} {}", count, kUnits[unit]);
}

std::string counted(double count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

}  // namespace drop7
