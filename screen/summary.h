#pragma once

// Games and contrasts written out, for people and for scripts.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "screen/game.h"
#include "screen/statistics.h"
#include "store/document.h"

namespace drop7 {

// Columns as wide as their widest cell. `alignment` has an l or an r for each.
std::string text_table(const std::vector<std::vector<std::string>>& rows,
                       std::string_view alignment);

// With a beta, these show adjusted scores beside the raw ones.
std::string csv_header(const std::optional<double>& beta);
std::string csv_row(const GameRecord& game, const std::optional<double>& beta);
Node game_summary_node(const GameRecord& game, const std::optional<double>& beta);
Node block_summary_node(std::span<const GameRecord> games, const std::optional<double>& beta);
std::string block_summary_text(std::span<const GameRecord> games,
                               const std::optional<double>& beta);

// Like "332,968 ± 7,712".
std::string mean_and_error_text(std::span<const double> values);

// A figure that the games are too few to define is null.
Node contrast_node(const Contrast& contrast, const CandidateGate& gate);
// "passes", or "fails" and why.
std::string to_text(const CandidateGate& gate);

struct NamedContrast {
  std::string name;
  Contrast contrast;
  CandidateGate gate;
};
std::string contrast_table(const std::vector<NamedContrast>& contrasts);

}  // namespace drop7
