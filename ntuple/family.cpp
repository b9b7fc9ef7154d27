#include "ntuple/family.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "base/text/text.h"
#include "drop7/error.h"

namespace drop7 {
namespace {

using Drawing = std::vector<std::string>;

const std::map<std::string, std::string> kNamedFills = {{"occ5", "occ:13:20:27:34"},
                                                        {"hgt5", "hgt:3:4:5:6"}};

bool is_of_columns(const std::string& row) { return row.find_first_of("hdp") != std::string::npos; }

int width_of(const Drawing& drawing) {
  return drawing.empty() ? 0 : static_cast<int>(drawing.front().size());
}

int height_of(const Drawing& drawing) {
  return static_cast<int>(std::ssize(drawing) - std::ranges::count_if(drawing, is_of_columns));
}

// Without its empty margins, and with the rows of columns first.
Drawing tidied(Drawing drawing) {
  const auto is_empty = [](const std::string& row) {
    return row.find_first_not_of('.') == std::string::npos;
  };
  auto cells =
      std::stable_partition(drawing.begin(), drawing.end(), is_of_columns) - drawing.begin();
  while (cells < std::ssize(drawing) && is_empty(drawing[cells]))
    drawing.erase(drawing.begin() + cells);
  while (!drawing.empty() && is_empty(drawing.back())) drawing.pop_back();
  std::size_t left = std::string::npos;
  std::size_t right = 0;
  for (const std::string& row : drawing) {
    left = std::min(left, row.find_first_not_of('.'));
    right = std::max(right, row.find_last_not_of('.') + 1);
  }
  for (std::string& row : drawing) row = row.substr(left, right - left);
  return drawing;
}

Drawing parse_drawing(std::string_view text) {
  const Drawing rows = split(text, "/");
  if (text.find_first_not_of("xhdp./") != std::string::npos)
    throw UserError("a shape is drawn with x, h, d, p and dots, and has / between its rows");
  if (text.find("//") != std::string::npos)
    throw UserError("a row of the shape is missing: draw an empty one with dots");
  for (const std::string& row : rows) {
    if (row.size() != rows.front().size())
      throw UserError("the shape's rows differ in width: fill them out with dots");
    if (is_of_columns(row) && row.find('x') != std::string::npos)
      throw UserError("h, d and p stand for whole columns, so they need a row without an x");
  }
  Drawing drawing = tidied(rows);
  if (drawing.empty()) throw UserError("the shape is empty: mark its cells with x");
  return drawing;
}

Drawing drawing_named(const std::string& name) {
  const auto ends_in_digits = [&](std::string_view start, std::size_t digits) {
    return name.starts_with(start) && name.size() == start.size() + digits &&
           name.find_first_not_of("123456789", start.size()) == std::string::npos;
  };
  if (name.starts_with("shape=")) return parse_drawing(name.substr(name.find('=') + 1));
  if (name == "rows") return drawing_named("win71");
  if (name == "cols") return drawing_named("win17");
  if (name == "bias") return {};
  if (ends_in_digits("heights", 1)) return {std::string(name.back() - '0', 'h')};
  if (ends_in_digits("win", 2)) {
    Drawing rows(name[4] - '0', std::string(name[3] - '0', 'x'));
    return rows;
  }
  const std::string hint =
      did_you_mean(name, {"base", "wide", "small", "large", "rows", "cols", "bias", "mirror",
                          "heights4", "win23", "phase=none", "phase=cols", "phase=all"});
  throw UserError("no family or setting has that name" +
                  (hint.empty() ? "; the families are rows, cols, winWH, shape=DRAWING, heightsN "
                                  "and bias, and the settings phase=, fill=, mirror and output="
                                : hint));
}

TableFamily::Range parse_range(const std::string& text) {
  const std::size_t dash = text.find('-');
  const auto first = parse_unsigned(text.substr(0, dash));
  const auto last = dash == std::string::npos ? first : parse_unsigned(text.substr(dash + 1));
  if (!first || !last || first > last || last >= kColumns)
    throw UserError(in_quotes(text) + " is not a number from 0 to 6, or a range like 0-3");
  return {static_cast<int>(*first), static_cast<int>(*last)};
}

// The last column or level at which a shape of this size fits.
int last_place(int size) { return size == 0 ? 0 : kColumns - size; }

void fit(TableFamily::Range& range, int size, std::string_view what) {
  if (size > kColumns) throw UserError(fmt::format("it needs {} {}, of 7", size, what));
  range.last = std::min(range.last, last_place(size));
  if (range.first > range.last)
    throw UserError(fmt::format("it fits only at {} 0 to {}", what, last_place(size)));
}

std::string range_text(const TableFamily::Range& range, int size, std::string_view what) {
  if (range == TableFamily::Range{0, last_place(size)}) return "";
  if (range.first == range.last) return fmt::format("+{}={}", what, range.first);
  return fmt::format("+{}={}-{}", what, range.first, range.last);
}

// Column by column from the left, each from its lowest cell up, and then its own facts.
Tuple tuple_at(const Drawing& drawing, int left, int level) {
  Tuple tuple;
  for (int x = 0; x < width_of(drawing); ++x) {
    for (int y = 0; y < std::ssize(drawing); ++y) {
      const char letter = drawing[drawing.size() - 1 - y][x];
      if (letter == '.') continue;
      tuple.push_back({left + x, Digit::Kind{letter}, letter == Digit::kCell ? level + y : 0});
    }
  }
  return tuple;
}

}  // namespace

FillBuckets::FillBuckets(std::string_view text) {
  if (text == "none") return;
  const auto named = kNamedFills.find(std::string(text));
  const std::vector<std::string> words =
      split(named == kNamedFills.end() ? text : named->second, ":");
  if (words.size() < 2 || (words[0] != "occ" && words[0] != "hgt"))
    throw UserError("a fill is none, occ5 or hgt5, or has its edges, like occ:15:25 or hgt:3:5");
  measure = words[0] == "occ" ? kOccupied : kTallest;
  const int most = (measure == kOccupied ? kCells : kRows) - 1;
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::int64_t edge = parse_integer(words[i]).value_or(-1);
    if (edge <= (edges.empty() ? -1 : edges.back()) || edge > most)
      throw UserError(fmt::format("the edges must be whole numbers that rise, from 0 to {}", most));
    edges.push_back(static_cast<int>(edge));
  }
}

std::string FillBuckets::text() const {
  if (edges.empty()) return "fill=none";
  const std::string spelled =
      fmt::format("{}:{}", measure == kOccupied ? "occ" : "hgt", fmt::join(edges, ":"));
  for (const auto& [name, meaning] : kNamedFills) {
    if (meaning == spelled) return "fill=" + name;
  }
  return "fill=" + spelled;
}

int FillBuckets::bucket_at(int fill) const {
  int bucket = 0;
  for (const int edge : edges) bucket += static_cast<int>(fill > edge);
  return bucket;
}

int FillBuckets::bucket_of(const Board& board) const {
  if (measure == kOccupied) return bucket_at(board.disc_count());
  int bucket = 0;
  for (const int edge : edges)
    bucket += static_cast<int>((board.occupied() & (kFloorCells << edge)) != 0);
  return bucket;
}

bool FillBuckets::refines(const FillBuckets& coarser) const {
  return coarser.edges.empty() ||
         (measure == coarser.measure && std::ranges::includes(edges, coarser.edges));
}

Tuple mirrored(Tuple tuple) {
  for (Digit& digit : tuple) digit.column = kColumns - 1 - digit.column;
  return tuple;
}

bool same_digits(Tuple a, Tuple b) {
  std::ranges::sort(a);
  std::ranges::sort(b);
  return a == b;
}

TableFamily::TableFamily(std::string_view text, const TableFamily& usual)
    : mirror(usual.mirror), phased(usual.phased), fill(usual.fill) {
  drawing = drawing_named(std::string(text.substr(0, text.find('+'))));
  std::vector<std::string> keys;
  for (const std::string& modifier :
       split(text.substr(std::min(text.find('+'), text.size())), "+")) {
    const std::string key = modifier.substr(0, modifier.find('='));
    const std::string value = modifier.substr(std::min(key.size() + 1, modifier.size()));
    if (std::ranges::count(keys, key) != 0) throw UserError("it has +" + key + " twice");
    keys.push_back(key);
    if (modifier == "phase") {
      phased = true;
    } else if (modifier == "mirror") {
      mirror = true;
    } else if (modifier == "risen") {
      risen = true;
    } else if (key == "fill") {
      fill = FillBuckets(value);
    } else if (key == "columns" || key == "levels") {
      (key == "columns" ? columns : levels) = parse_range(value);
    } else {
      throw UserError(in_quotes('+' + modifier) +
                      " is not one of +phase, +fill=, +mirror, +risen, +columns= and +levels=");
    }
  }
  fit(columns, width_of(drawing), "columns");
  fit(levels, height_of(drawing), "levels");
}

std::string TableFamily::name() const {
  const int wide = width_of(drawing);
  const auto is_all = [&](char letter) {
    return std::ranges::count(drawing, std::string(wide, letter)) == std::ssize(drawing);
  };
  if (drawing.empty()) return "bias";
  if (drawing.size() == 1 && is_all(Digit::kHeight)) return fmt::format("heights{}", wide);
  if (!is_all(Digit::kCell)) return "shape=" + join(drawing, "/");
  const std::string window = fmt::format("win{}{}", wide, drawing.size());
  return window == "win71" ? "rows" : window == "win17" ? "cols" : window;
}

std::string TableFamily::tuples_text() const {
  return name() + range_text(columns, width_of(drawing), "columns") +
         range_text(levels, height_of(drawing), "levels") + (risen ? "+risen" : "") +
         (mirror ? "+mirror" : "");
}

std::string TableFamily::text(const TableFamily& usual) const {
  TableFamily own = *this;
  own.mirror = mirror && !usual.mirror;
  return own.tuples_text() + (phased == usual.phased ? "" : "+phase") +
         (fill == usual.fill ? "" : '+' + fill.text());
}

int TableFamily::digits() const { return static_cast<int>(tuple_at(drawing, 0, 0).size()); }

std::vector<Tuple> TableFamily::tuples() const {
  std::vector<Tuple> tuples;
  for (int left = columns.first; left <= columns.last; ++left) {
    for (int level = levels.last; level >= levels.first; --level) {
      Tuple tuple = tuple_at(drawing, left, level);
      const auto is_image = [&](const Tuple& other) { return same_digits(mirrored(other), tuple); };
      if (!mirror || std::ranges::none_of(tuples, is_image)) tuples.push_back(std::move(tuple));
    }
  }
  return tuples;
}

}  // namespace drop7
