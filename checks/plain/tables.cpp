#include "checks/plain/tables.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "checks/plain/grid.h"

namespace drop7 {
namespace {

// A letter of a drawing, at a column and a level. The least significant digit's comes first.
using Marks = std::vector<std::tuple<char, int, int>>;

plain::Grid canonical_grid(const Board& board) {
  const std::string text = to_text(board);
  std::string mirror = text;
  for (auto row = mirror.begin(); row != mirror.end(); row += kColumns)
    std::reverse(row, row + kColumns);
  return plain::Grid(parse_board(std::min(text, mirror)));
}

int tallest_column(const plain::Grid& grid) {
  int tallest = 0;
  for (int column = 0; column < kColumns; ++column)
    tallest = std::max(tallest, grid.height(column));
  return tallest;
}

plain::Grid risen_grid(plain::Grid grid) {
  if (tallest_column(grid) < kRows) {
    for (auto& column : grid.columns) column.insert(column.begin(), plain::Disc{kSolid});
  }
  grid = settled(grid);
  for (int column = 0; column < kColumns; ++column) {
    for (int level = 0; level < grid.height(column); ++level) {
      const int content = grid.at(column, level);
      grid.columns[column][level] = {content == plain::kInert ? kCracked : content,
                                     8 * column + level};
    }
  }
  return grid;
}

int bucket_of(const plain::Grid& grid, const FillBuckets& fill) {
  int discs = 0;
  for (int column = 0; column < kColumns; ++column) discs += grid.height(column);
  const int measure = fill.measure == FillBuckets::kOccupied ? discs : tallest_column(grid);
  return static_cast<int>(std::ranges::lower_bound(fill.edges, measure) - fill.edges.begin());
}

int digit_at(const plain::Grid& grid, char letter, int column, int level) {
  if (letter == 'x') return grid.at(column, level);
  if (letter == 'h') return grid.height(column);
  const plain::Probe probe =
      drop_probe(grid, column, letter == 'd' ? plain::kInert : grid.height(column) + 1);
  const int reached = static_cast<int>(probe.reached.size() - probe.reached.count(-1));
  return std::min(reached + probe.revealed, 9);
}

std::uint64_t pattern_of(const plain::Grid& grid, const Marks& marks) {
  std::uint64_t pattern = 0;
  for (auto mark = marks.rbegin(); mark != marks.rend(); ++mark) {
    const auto [letter, column, level] = *mark;
    pattern = 10 * pattern + digit_at(grid, letter, column, level);
  }
  return pattern;
}

Marks marks_at(const std::vector<std::string>& drawing, int left, int lowest, bool flipped) {
  Marks marks;
  for (std::size_t x = 0; !drawing.empty() && x < drawing[0].size(); ++x) {
    const int column = left + static_cast<int>(x);
    int level = lowest;
    for (auto row = drawing.rbegin(); row != drawing.rend(); ++row, ++level) {
      const char letter = (*row)[x];
      if (letter != '.')
        marks.emplace_back(letter, flipped ? 6 - column : column, letter == 'x' ? level : 0);
    }
  }
  return marks;
}

Marks sorted(Marks marks) {
  std::ranges::sort(marks);
  return marks;
}

}  // namespace

std::vector<std::uint64_t> plain_entries(const Layout& layout, const Position& position) {
  const plain::Grid board = canonical_grid(position.board);
  std::vector<std::uint64_t> entries;
  std::uint64_t first = 0;
  for (const TableFamily& family : layout.families()) {
    const plain::Grid grid = family.risen ? risen_grid(board) : board;
    const std::uint64_t phases = family.phased ? 5 : 1;
    const int phase = family.phased ? std::clamp<int>(position.moves_until_rise, 1, 5) - 1 : 0;
    const std::uint64_t copy = bucket_of(grid, family.fill) * phases + phase;
    std::set<Marks> images;
    for (int left = family.columns.first; left <= family.columns.last; ++left) {
      for (int level = family.levels.last; level >= family.levels.first; --level) {
        const Marks marks = marks_at(family.drawing, left, level, false);
        const Marks image = marks_at(family.drawing, left, level, true);
        if (images.contains(sorted(marks))) continue;
        std::vector<std::uint64_t> read = {pattern_of(grid, marks)};
        if (family.mirror) {
          images.insert(sorted(image));
          read.push_back(pattern_of(grid, image));
          if (sorted(image) == sorted(marks)) read = {std::min(read[0], read[1])};
        }
        std::uint64_t patterns = 1;
        for (std::size_t digit = 0; digit < marks.size(); ++digit) patterns *= 10;
        for (const std::uint64_t pattern : read)
          entries.push_back(first + copy * patterns + pattern);
        first += patterns * phases * (family.fill.edges.size() + 1);
      }
    }
  }
  return entries;
}

}  // namespace drop7
