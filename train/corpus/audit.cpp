#include "train/corpus/audit.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/text.h"

namespace drop7 {
namespace {

// Where each band but the first begins.
using Edges = std::array<int, 4>;
constexpr Edges kMovesLeftEdges = {6, 16, 41, 101};
constexpr Edges kFillEdges = {14, 21, 28, 35};

constexpr double kMostInOneBand = 0.6;
constexpr double kMostCensored = 0.2;

std::size_t band_of(const Edges& edges, int value) {
  return std::ranges::upper_bound(edges, value) - edges.begin();
}

std::string band_name(const Edges& edges, std::size_t band) {
  if (band == 0) return fmt::format("up to {}", edges[0] - 1);
  if (band == edges.size()) return fmt::format("{} or more", edges.back());
  return fmt::format("{} to {}", edges[band - 1], edges[band] - 1);
}

double share(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

std::string percent(std::uint64_t part, std::uint64_t whole) {
  return fmt::format("{:.1f}%", 100 * share(part, whole));
}

}  // namespace

void CorpusAudit::add(const SavedGame& game) {
  std::vector<CorpusRow> rows;
  append_rows(game, rows);
  ++games_;
  rows_ += rows.size();
  rows_by_split_[static_cast<int>(split_of(game.seed()))] += rows.size();
  for (const CorpusRow& row : rows) {
    censored_rows_ += static_cast<int>(row.censored);
    ++by_moves_left_[band_of(kMovesLeftEdges, row.moves_left)];
    ++by_fill_[band_of(kFillEdges, row.position.board.disc_count())];
  }
}

void CorpusAudit::add(const CorpusAudit& more) {
  games_ += more.games_;
  rows_ += more.rows_;
  censored_rows_ += more.censored_rows_;
  const auto add_each = [](auto& sums, const auto& counts) {
    std::ranges::transform(sums, counts, sums.begin(), std::plus());
  };
  add_each(rows_by_split_, more.rows_by_split_);
  add_each(by_moves_left_, more.by_moves_left_);
  add_each(by_fill_, more.by_fill_);
}

std::vector<std::string> CorpusAudit::warnings() const {
  std::vector<std::string> found;
  const auto check = [&](const Bands& bands, const Edges& edges, const char* what) {
    const auto fullest = std::ranges::max_element(bands);
    if (share(*fullest, rows_) <= kMostInOneBand) return;
    found.push_back(fmt::format("{} of the rows have {} {}", percent(*fullest, rows_),
                                band_name(edges, fullest - bands.begin()), what));
  };
  check(by_moves_left_, kMovesLeftEdges, "moves left");
  check(by_fill_, kFillEdges, "discs on the board");
  if (share(censored_rows_, rows_) > kMostCensored) {
    found.push_back(percent(censored_rows_, rows_) +
                    " of the rows are of games that hit the move cap");
  }
  if (std::ranges::count(rows_by_split_, 0) != 0) found.emplace_back("a split has no rows");
  return found;
}

std::string CorpusAudit::text() const {
  std::vector<std::vector<std::string>> table = {
      {"moves left", "rows", "discs on the board", "rows"}};
  for (std::size_t band = 0; band < by_fill_.size(); ++band) {
    table.push_back({band_name(kMovesLeftEdges, band), percent(by_moves_left_[band], rows_),
                     band_name(kFillEdges, band), percent(by_fill_[band], rows_)});
  }
  const auto count = [](std::uint64_t number) { return with_commas(static_cast<double>(number)); };
  std::string text =
      fmt::format("{}, {}: {} for training, {} for validation, {} for the test; {} censored\n{}",
                  counted(games_, "game"), counted(rows_, "row"), count(rows(Split::kTraining)),
                  count(rows(Split::kValidation)), count(rows(Split::kTest)),
                  percent(censored_rows_, rows_), text_table(table, "lrlr"));
  for (const std::string& warning : warnings()) text += "Warning, a skewed set: " + warning + "\n";
  return text;
}

}  // namespace drop7
