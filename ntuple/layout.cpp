#include "ntuple/layout.h"

#include <algorithm>
#include <optional>
#include <span>

#include "base/text/text.h"
#include "drop7/error.h"

namespace drop7 {
namespace {

// In the order of their enumerations.
constexpr std::array<std::string_view, 3> kPhaseNames = {"phase=none", "phase=cols", "phase=all"};
constexpr std::array<std::string_view, 3> kFillNames = {"fill=none", "fill=occ5", "fill=hgt5"};

std::vector<std::string> parts_of(std::string_view text) {
  std::vector<std::string> parts;
  for (const std::string& part : split(to_lower(text), ", \t\r\n")) {
    const std::string_view meaning = part == "base"   ? kBaseLayout
                                     : part == "wide" ? kWideLayout
                                                      : std::string_view(part);
    for (std::string& piece : split(meaning, ",")) parts.push_back(std::move(piece));
  }
  return parts;
}

void require_known(const std::vector<std::string>& parts) {
  std::vector<std::string> known = {"base", "wide"};
  for (const TableFamily& family : kTableFamilies) known.emplace_back(family.name);
  known.insert(known.end(), kPhaseNames.begin(), kPhaseNames.end());
  known.insert(known.end(), kFillNames.begin(), kFillNames.end());
  for (const std::string& part : parts) {
    if (std::ranges::count(known, part) != 0) continue;
    const std::string hint = did_you_mean(part, known);
    throw UserError("unknown layout part " + in_quotes(part) +
                    (hint.empty() ? "; the parts are " + join(known, ", ") : hint));
  }
}

// Which of a setting's values the parts choose: the first, if they name none.
int choice(const std::vector<std::string>& parts, std::span<const std::string_view> names) {
  std::optional<int> chosen;
  for (int i = 0; i < std::ssize(names); ++i) {
    if (std::ranges::count(parts, names[i]) == 0) continue;
    if (chosen) {
      throw UserError("the layout has both " + std::string(names[*chosen]) + " and " +
                      std::string(names[i]));
    }
    chosen = i;
  }
  return chosen.value_or(0);
}

}  // namespace

Layout::Layout(std::string_view text) {
  const std::vector<std::string> parts = parts_of(text);
  require_known(parts);
  phase_ = static_cast<Phase>(choice(parts, kPhaseNames));
  fill_ = static_cast<Fill>(choice(parts, kFillNames));
  for (int family = 0; family < std::ssize(kTableFamilies); ++family) {
    if (std::ranges::count(parts, kTableFamilies[family].name) != 0) add_family(family);
  }
  if (tables_.empty()) {
    throw UserError("the layout " + in_quotes(text) + " names no family, such as rows or win23");
  }
}

void Layout::add_family(int family) {
  const TableFamily& shape = kTableFamilies[family];
  const bool large = shape.cells() == kMostPatternCells;
  if (large && has_fill()) {
    throw UserError("fill buckets do not combine with " + std::string(shape.name));
  }
  const bool phased =
      !large && (phase_ == Phase::kAll || (phase_ == Phase::kColumnsOnly && shape.name == "cols"));
  const std::uint32_t patterns = power_of_ten(shape.cells());
  const std::uint32_t phases = phased ? kMovesPerRise : 1;
  const std::uint32_t size = patterns * phases * (has_fill() ? kFillBuckets : 1);
  for (int i = 0; i < shape.tables(); ++i) {
    tables_.push_back({family, patterns, phases, size, tables_.empty() ? 0 : entries()});
  }
}

std::string Layout::text() const {
  std::vector<std::string> parts;
  for (const TableShape& table : tables_) {
    const std::string_view name = kTableFamilies[table.family].name;
    if (parts.empty() || parts.back() != name) parts.emplace_back(name);
  }
  parts.emplace_back(kPhaseNames[static_cast<int>(phase_)]);
  if (has_fill()) parts.emplace_back(kFillNames[static_cast<int>(fill_)]);
  return join(parts, ",");
}

int Layout::fill_bucket(const Board& board) const {
  if (fill_ == Fill::kNone) return 0;
  if (fill_ == Fill::kOccupied) return std::clamp(board.disc_count() / 7 - 1, 0, kFillBuckets - 1);
  int bucket = 0;
  for (int level = 3; level < kRows; ++level) {
    bucket += static_cast<int>((board.occupied() & (kFloorCells << level)) != 0);
  }
  return bucket;
}

Layout Layout::without_fill() const {
  const std::string whole = text();
  return Layout(whole.substr(0, whole.find(",fill=")));
}

Layout read_layout(ByteSource& source) {
  constexpr std::size_t kLongestLayout = 256;
  const std::string text = source.read_string(kLongestLayout);
  try {
    return Layout(text);
  } catch (const UserError& error) {
    throw UserError(source.name() + " is damaged: " + error.what());
  }
}

}  // namespace drop7
