// The part of base/text/text.h that writes numbers for people, and reads sizes.

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "base/text/text.h"

namespace drop7 {
namespace {

constexpr double kLargestExactWhole = 0x1p53;

}  // namespace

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
  const std::string digits = in_thousands(fmt::format("{:.0f}", std::abs(number)), ',');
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
