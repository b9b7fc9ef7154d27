#include "play/round_file.h"

#include <fmt/format.h>

#include "base/files/path.h"
#include "base/text/document.h"
#include "base/text/text.h"
#include "play/game.h"

namespace drop7 {
namespace {

constexpr std::string_view kRoundFormat = "drop7-scripted-round-v1";
constexpr std::size_t kLargestRoundFile = 32 << 20;

std::uint8_t read_disc(const Node& node) {
  return static_cast<std::uint8_t>(node.integer(1, kDiscs));
}

std::array<std::uint8_t, kColumns> read_row(const Node& node) {
  if (node.items().size() != kColumns) node.fail("a row of 'latentRows' must hold seven numbers");
  std::array<std::uint8_t, kColumns> row{};
  for (int column = 0; column < kColumns; ++column) row[column] = read_disc(node.items()[column]);
  return row;
}

const std::vector<Node>& at_least(const Node& list, std::size_t needed, int moves) {
  if (list.items().size() < needed) {
    list.fail(fmt::format("{} holds {}, and {} moves need {}", in_quotes(list.key()),
                          list.items().size(), moves, needed));
  }
  return list.items();
}

}  // namespace

ScriptedRound parse_round(std::string_view json) {
  const Node root = parse_json(json);
  const Node& format = root.at("format");
  if (!same_key(trim(format.text()), kRoundFormat)) {
    format.fail(fmt::format("the format is {}, and this program reads '{}'",
                            in_quotes(format.text()), kRoundFormat));
  }

  ScriptedRound round;
  if (const Node* id = root.find("id")) round.id = id->text();
  if (const Node* name = root.find("name")) round.name = name->text();
  const int moves = static_cast<int>(root.at("maximumMoves").integer(1, kMaxMoveCap));
  round.maximum_moves = moves;
  for (const Node& disc : at_least(root.at("discs"), moves, moves)) {
    round.discs.push_back(read_disc(disc));
  }
  for (const Node& row : at_least(root.at("latentRows"), 1 + moves / kMovesPerRise, moves)) {
    round.latent_rows.push_back(read_row(row));
  }
  return round;
}

ScriptedRound load_round(const std::string& name_or_path) {
  for (int number = 1; number <= kGauntlets; ++number) {
    if (same_key(name_or_path, gauntlet_id(number))) return gauntlet(number);
  }
  std::error_code error;
  if (!fs::exists(name_or_path, error) && !error) {
    throw UserError(fmt::format("the round {} is neither a file nor one of {} to {}",
                                in_quotes(name_or_path), gauntlet_id(1), gauntlet_id(kGauntlets)));
  }
  const std::string text = read_text_file(name_or_path, kLargestRoundFile);
  return reading(name_or_path, [&] { return parse_round(text); });
}

}  // namespace drop7
