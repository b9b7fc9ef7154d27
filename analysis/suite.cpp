#include "analysis/suite.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/files/compression.h"
#include "base/files/file.h"
#include "base/files/sha256.h"
#include "base/text/document.h"
#include "base/text/text.h"

namespace drop7 {
namespace {

constexpr std::string_view kHeader = "board,next,rise,c0,c1,c2,c3,c4,c5,c6";
constexpr std::size_t kFirstValue = 3;
constexpr std::size_t kRequired = kFirstValue + kColumns;
constexpr double kLargestValue = 1e12;

std::string labelled_cells(const SuitePosition& row) {
  std::string cells = fmt::format("{},{},{}", to_text(row.position.board), row.position.next_disc,
                                  row.position.moves_until_rise);
  for (const std::optional<double>& value : row.values)
    cells += ',' + (value ? fmt::to_string(*value) : "");
  return cells;
}

std::vector<std::string> read_header(std::vector<std::string> cells) {
  for (std::string& cell : cells) cell = to_lower(cell);
  if (!(join(cells, ",") + ',').starts_with(std::string(kHeader) + ','))
    throw UserError(fmt::format("the header must begin {}, with commas between", kHeader));
  return cells;
}

SuitePosition read_row(const std::vector<std::string>& header, std::vector<std::string> cells) {
  if (cells.size() < kRequired || cells.size() > header.size())
    throw UserError(
        fmt::format("it has {} cells, and the header has {}", cells.size(), header.size()));
  if (cells[0].size() < kCells && parse_real(cells[0]))
    throw UserError("the board has under 49 digits; a spreadsheet must keep that column as text");
  SuitePosition row{parse_position(cells[0], cells[1], cells[2])};
  if (row.position.is_finished()) throw UserError("the board is full");
  for (int column = 0; column < kColumns; ++column) {
    const std::string& cell = cells[kFirstValue + column];
    row.values[column] = parse_real(cell);
    const bool is_open = row.position.board.is_open(column);
    if (is_open ? std::abs(row.values[column].value_or(INFINITY)) > kLargestValue : !cell.empty()) {
      throw UserError(fmt::format("c{} must be {}, not {}", column,
                                  is_open ? "a number of points" : "empty, as that column is full",
                                  in_quotes(cell)));
    }
  }
  for (std::size_t i = kRequired; i < cells.size(); ++i) {
    if (header[i] == "seed" && !cells[i].empty()) row.seed = parse_seed(cells[i]);
    if (header[i] == "move")
      row.move = static_cast<int>(
          std::min<std::uint64_t>(parse_unsigned(cells[i]).value_or(0), INT32_MAX));
    if (header[i] == "player") row.player = cells[i];
    if (header[i] == "labels") row.labels = cells[i];
  }
  return row;
}

}  // namespace

std::vector<SeedRange> Suite::seeds() const {
  std::vector<SeedRange> ranges;
  for (const SuitePosition& row : positions) {
    if (row.seed) ranges.push_back({*row.seed, 1});
  }
  return merged(std::move(ranges));
}

Suite parse_suite(std::string_view text, const std::string& name) {
  Suite suite{name, {}, {}};
  std::vector<std::string> header;
  Sha256 digest;
  reading(name, [&] {
    for_each_csv_row(text, [&](std::vector<std::string> cells) {
      if (header.empty()) return static_cast<void>(header = read_header(std::move(cells)));
      digest.write_text(
          labelled_cells(suite.positions.emplace_back(read_row(header, std::move(cells)))) + '\n');
    });
  });
  if (suite.positions.empty()) throw UserError(name + " holds no positions");
  suite.sha256 = digest.hex();
  return suite;
}

Suite read_suite(const fs::path& file) {
  if (file.empty()) return builtin_suite();
  return parse_suite(
      clean_text(open_decompressed(file)->read_rest(kLargestTextFile), file.string()),
      file.string());
}

void write_suite(const fs::path& file, const std::vector<SuitePosition>& positions) {
  std::string text = fmt::format("{},seed,move,player,labels\n", kHeader);
  for (const SuitePosition& row : positions) {
    text +=
        fmt::format("{},{},{},{},{}\n", labelled_cells(row), row.seed ? seed_text(*row.seed) : "",
                    row.move, csv_field(row.player), csv_field(row.labels));
  }
  if (file.extension() != ".zst") return write_file(file, text);
  constexpr int kLevel = 19;
  AtomicFile out(file);
  ZstdSink compressed(out, kLevel);
  compressed.write_text(text);
  compressed.finish();
  out.commit();
}

}  // namespace drop7
