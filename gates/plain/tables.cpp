#include "gates/plain/tables.h"

#include <algorithm>

namespace drop7 {
namespace {

// Places in a board's text, the least significant digit's first.
using Cells = std::vector<int>;

bool mentions(const std::string& layout, const std::string& part) {
  return ("," + layout + ",").find("," + part + ",") != std::string::npos;
}

std::string canonical_text(const Board& board) {
  const std::string text = to_text(board);
  std::string mirror = text;
  for (auto row = mirror.begin(); row != mirror.end(); row += kColumns)
    std::reverse(row, row + kColumns);
  return std::min(text, mirror);
}

std::vector<Cells> windows(int wide, int tall) {
  std::vector<Cells> all;
  for (int left = 0; left <= kColumns - wide; ++left) {
    for (int top = 0; top <= kRows - tall; ++top) {
      Cells& cells = all.emplace_back();
      for (int i = 0; i < wide * tall; ++i) {
        cells.push_back((top + tall - 1 - i % tall) * kColumns + left + i / tall);
      }
    }
  }
  return all;
}

std::vector<Cells> family_cells(const std::string& family) {
  if (family == "rows") return windows(kColumns, 1);
  if (family == "cols") return windows(1, kRows);
  return windows(family[3] - '0', family[4] - '0');
}

}  // namespace

int plain_fill_bucket(const std::string& layout, const Board& board) {
  const std::string text = to_text(board);
  if (mentions(layout, "fill=occ5")) {
    const auto discs = kCells - std::ranges::count(text, '0');
    return discs <= 13 ? 0 : discs <= 20 ? 1 : discs <= 27 ? 2 : discs <= 34 ? 3 : 4;
  }
  const std::size_t first_disc = text.find_first_not_of('0');
  if (!mentions(layout, "fill=hgt5") || first_disc == std::string::npos) return 0;
  const int tallest = kRows - static_cast<int>(first_disc) / kColumns;
  return tallest <= 3 ? 0 : tallest - 3;
}

std::vector<std::uint64_t> plain_entries(const std::string& layout, const Position& position) {
  const std::string text = canonical_text(position.board);
  const int buckets = layout.find("fill=") == std::string::npos ? 1 : 5;
  const int bucket = plain_fill_bucket(layout, position.board);
  std::vector<std::uint64_t> entries;
  std::uint64_t first = 0;
  for (const std::string family : {"rows", "cols", "win23", "win32", "win24", "win42"}) {
    if (!mentions(layout, family)) continue;
    const bool phased = mentions(layout, "phase=all") ? family != "win24" && family != "win42"
                                                      : mentions(layout, "phase=" + family);
    const int phases = phased ? 5 : 1;
    const int phase = phased ? std::clamp<int>(position.moves_until_rise, 1, 5) - 1 : 0;
    for (const Cells& cells : family_cells(family)) {
      std::uint64_t pattern = 0;
      std::uint64_t patterns = 1;
      for (const int cell : cells) {
        pattern += patterns * (text[cell] - '0');
        patterns *= 10;
      }
      entries.push_back(first + (bucket * phases + phase) * patterns + pattern);
      first += patterns * buckets * phases;
    }
  }
  return entries;
}

}  // namespace drop7
