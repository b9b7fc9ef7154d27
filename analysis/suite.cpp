#include "analysis/suite.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "base/files/compression.h"
#include "base/files/embedded.h"
#include "base/files/file.h"
#include "base/files/sha256.h"
#include "base/text/document.h"
#include "base/text/text.h"
#include "drop7/typed.h"

namespace drop7 {
namespace {

// In the order that we write them.
constexpr std::array<std::string_view, 14> kSuiteColumns = {
    "board", "next", "rise", "c0",   "c1",   "c2",     "c3",
    "c4",    "c5",   "c6",   "seed", "move", "player", "labels"};
enum SuiteColumn {
  kBoardCell,
  kNextCell,
  kRiseCell,
  kFirstValue,
  kSeedCell = kFirstValue + kColumns,
  kMoveCell,
  kPlayerCell,
  kLabelsCell
};

constexpr double kLargestValue = 1e12;
constexpr std::size_t kMostSuiteLines = 2'000'000;
constexpr int kLastHeaderLine = 100;

std::string labelled_cells(const SuitePosition& row) {
  std::string cells = fmt::format("{},{},{}", to_text(row.position.board), row.position.next_disc,
                                  row.position.moves_until_rise);
  for (const std::optional<double>& value : row.values)
    cells += ',' + (value ? fmt::to_string(*value) : "");
  return cells;
}

// A number stays one, though it may begin with a minus.
std::string kept_cell(const std::string& cell) { return parse_real(cell) ? cell : csv_field(cell); }

struct HeaderPlace {
  std::string_view text;  // from the header on
  int line;
  char separator;
};

// A title may stand above the header, but nothing that could be a position.
HeaderPlace find_header(std::string_view text) {
  for (int number = 1; number <= kLastHeaderLine && !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    if (line.size() > kLargestTypedFile) break;
    for (const char separator : {',', ';', '\t'}) {
      std::set<std::string> names;
      for (const std::string& name : split(to_lower(line), std::string{separator, '"'}))
        names.emplace(trim(name));
      if (names.contains("board") && names.contains("next") && names.contains("rise"))
        return {text, number, separator};
    }
    if (std::ranges::count_if(line, [](char c) { return (c >= '0' && c <= '9') || c == '.'; }) >=
        kCells)
      throw UserError(fmt::format(
          "line {}: a header that names board, next and rise must come before the positions",
          number));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  throw UserError(
      fmt::format("none of its first {} lines is a header that names board, next and rise, with "
                  "commas, semicolons or tabs between",
                  kLastHeaderLine));
}

// Finds a row's cells by the header's names.
class RowReader {
 public:
  RowReader(std::vector<std::string> header, char separator, Labels labels)
      : header_(std::move(header)), separator_(separator), labels_(labels) {
    places_.fill(kMostCsvColumns);
    for (std::size_t i = 0; i < header_.size(); ++i) {
      const auto* known = std::ranges::find(kSuiteColumns, to_lower(header_[i]));
      if (known == kSuiteColumns.end()) {
        own_.push_back(i);
      } else if (std::exchange(places_[known - kSuiteColumns.begin()], i) != kMostCsvColumns) {
        throw UserError(fmt::format("two columns are named {}", *known));
      }
    }
  }

  std::vector<std::string> own_columns() const {
    std::vector<std::string> names;
    names.reserve(own_.size());
    for (const std::size_t i : own_)
      names.push_back(i == 0 && header_[i].empty() ? "index" : header_[i]);
    return names;
  }

  // As where files were joined.
  bool is_header(const std::vector<std::string>& cells) const { return cells == header_; }

  SuitePosition read(const std::vector<std::string>& cells) const {
    for (std::size_t i = header_.size(); i < cells.size(); ++i) {
      if (!cells[i].empty())
        throw UserError(
            fmt::format("it has {} cells, and the header names {}", cells.size(), header_.size()));
    }
    const auto cell = [&](int column) {
      return places_[column] < cells.size() ? cells[places_[column]] : "";
    };
    if (const std::string board = cell(kBoardCell);
        board.size() < kCells && parse_cell_number(board, separator_))
      throw UserError("the board has under 49 digits; a spreadsheet must keep that column as text");
    SuitePosition row{.position = typed_position(cell(kBoardCell), whole(cell(kNextCell)),
                                                 whole(cell(kRiseCell))),
                      .move = cell(kMoveCell),
                      .player = cell(kPlayerCell),
                      .labels = cell(kLabelsCell)};
    if (row.position.is_finished()) throw UserError("the board is full");
    if (!cell(kSeedCell).empty()) row.seed = parse_seed(cell(kSeedCell));
    for (std::size_t i = 0; i < own_.size() && own_[i] < cells.size(); ++i)
      row.own_cells += ',' + kept_cell(cells[own_[i]]);
    for (int column = 0; column < kColumns && labels_ == Labels::kNeeded; ++column)
      row.values[column] = value_in(cell(kFirstValue + column), column, row.position);
    return row;
  }

 private:
  // Like 5 for 5,0.
  std::string whole(const std::string& cell) const {
    const std::optional<double> number = parse_cell_number(cell, separator_);
    return number ? fmt::to_string(*number) : cell;
  }

  std::optional<double> value_in(const std::string& cell, int column,
                                 const Position& position) const {
    if (!position.board.is_open(column)) {
      if (cell.empty() || to_lower(cell) == "na" || to_lower(cell) == "nan") return std::nullopt;
      throw UserError(fmt::format("c{} must be empty, as that column is full, not {}", column,
                                  in_quotes(cell)));
    }
    if (cell.empty())
      throw UserError(
          fmt::format("c{} has no value; `drop7 suite --relabel` labels positions", column));
    const std::optional<double> value = parse_cell_number(cell, separator_);
    if (std::abs(value.value_or(INFINITY)) > kLargestValue)
      throw UserError(
          fmt::format("c{} must be a number of points, not {}", column, in_quotes(cell)));
    return value;
  }

  std::vector<std::string> header_;
  char separator_;
  Labels labels_;
  std::array<std::size_t, kSuiteColumns.size()> places_{};
  std::vector<std::size_t> own_;
};

}  // namespace

std::vector<SeedRange> Suite::seeds() const {
  std::vector<SeedRange> ranges;
  for (const SuitePosition& row : positions) {
    if (row.seed) ranges.push_back({*row.seed, 1});
  }
  return merged(std::move(ranges));
}

Suite parse_suite(std::string_view text, const std::string& name, Labels labels) {
  Suite suite{name, {}, {}};
  Sha256 digest;
  reading(name, [&] {
    const std::size_t lines = std::ranges::count(text, '\n');
    if (lines > kMostSuiteLines)
      throw UserError("a suite may have at most " + counted(kMostSuiteLines, "line"));
    const HeaderPlace header = find_header(text);
    suite.positions.reserve(std::min(lines, text.size() / kCells));  // growing takes thrice as much
    std::optional<RowReader> reader;
    for_each_csv_row(
        header.text, header.separator, header.line, [&](std::vector<std::string> cells) {
          if (!reader) {
            suite.own_columns =
                reader.emplace(std::move(cells), header.separator, labels).own_columns();
          } else if (!reader->is_header(cells)) {
            digest.write_text(labelled_cells(suite.positions.emplace_back(reader->read(cells))) +
                              '\n');
          }
        });
  });
  if (suite.positions.empty()) throw UserError(name + " holds no positions");
  suite.sha256 = digest.hex();
  return suite;
}

Suite read_suite(const fs::path& file, Labels labels) {
  if (file.empty()) return builtin_suite();
  const std::string text =
      clean_text(open_decompressed(file)->read_rest(kLargestTextFile), file.string());
  return parse_suite(text, file.string(), labels);
}

void write_suite(const fs::path& file, const Suite& suite) {
  std::string text = fmt::format("{}", fmt::join(kSuiteColumns, ","));
  for (const std::string& name : suite.own_columns) text += ',' + kept_cell(name);
  text += '\n';
  for (const SuitePosition& row : suite.positions) {
    text += fmt::format("{},{},{},{},{}{}\n", labelled_cells(row),
                        row.seed ? seed_text(*row.seed) : "", kept_cell(row.move),
                        csv_field(row.player), csv_field(row.labels), row.own_cells);
  }
  if (file.extension() != ".zst") return write_file(file, text);
  constexpr int kLevel = 19;
  AtomicFile out(file);
  ZstdSink compressed(out, kLevel);
  compressed.write_text(text);
  compressed.finish();
  out.commit();
}

DROP7_EMBED(suite_file)

Suite builtin_suite() {
  const std::string name = "the built-in suite";
  return parse_suite(
      decompress(std::make_unique<MemorySource>(suite_file(), name))->read_rest(kLargestTextFile),
      name);
}

}  // namespace drop7
