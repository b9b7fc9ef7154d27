#include "play/round_file.h"

#include <fmt/format.h>

#include <tuple>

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

const std::vector<Node>& at_least(const Node& list, std::size_t needed, int moves) {
  if (list.items().size() < needed) {
    list.fail(fmt::format("{} holds {}, and {} moves need {}", in_quotes(list.key()),
                          list.items().size(), moves, needed));
  }
  return list.items();
}

}  // namespace

std::array<std::uint8_t, kColumns> read_hidden_row(const Node& node) {
  if (node.items().size() != kColumns) node.fail("a row of hidden numbers must hold seven");
  std::array<std::uint8_t, kColumns> row{};
  for (int column = 0; column < kColumns; ++column) row[column] = read_disc(node.items()[column]);
  return row;
}

ScriptedRound read_round(const Node& root) {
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
    round.latent_rows.push_back(read_hidden_row(row));
  }
  return round;
}

SharedRound load_round(const std::string& name_or_path) {
  if (SharedRound gauntlet = round_called(name_or_path, gauntlets())) return gauntlet;
  std::error_code error;
  if (!fs::exists(name_or_path, error) && !error) {
    throw UserError(fmt::format("the round {} is neither a file nor one of {} to {}",
                                in_quotes(name_or_path), gauntlet_id(1), gauntlet_id(kGauntlets)));
  }
  const std::string text = read_text_file(name_or_path, kLargestRoundFile);
  ScriptedRound round = reading(name_or_path, [&] { return read_round(parse_json(text)); });
  if (round.name.empty())
    round.name = round.id.empty() ? fs::path(name_or_path).stem().string() : round.id;
  if (round.id.empty()) round.id = id_for(round.name);
  return std::make_shared<ScriptedRound>(std::move(round));
}

Node round_node(const ScriptedRound& round, std::optional<std::uint32_t> generator_seed) {
  Node node =
      Node::table({{"format", std::string(kRoundFormat)}, {"id", round.id}, {"name", round.name}});
  if (generator_seed) node.add("generatorSeedHex", seed_text(*generator_seed));
  node.add("maximumMoves", round.maximum_moves);
  node.add("discs", Node::list(round.discs));
  Node& rows = node.add("latentRows", Node::list());
  for (const auto& row : round.latent_rows) rows.push(Node::list(row));
  return node;
}

SharedRound round_called(const std::string& typed, const std::vector<SharedRound>& rounds) {
  const std::string text(trim(typed));
  std::vector<SharedRound> alike;
  for (const SharedRound& round : rounds) {
    if (id_for(round->id) == id_for(text)) return round;
    if (same_key(round->id, text) || same_key(trim(round->name), text) ||
        slug(round->name, "round") == to_lower(text))
      alike.push_back(round);
  }
  if (alike.size() > 1) {
    throw UserError(fmt::format("several rounds are called {}: give an id, like {} or {}",
                                in_quotes(text), id_for(alike[0]->id), id_for(alike[1]->id)));
  }
  return alike.empty() ? nullptr : alike.front();
}

const std::vector<SharedRound>& gauntlets() {
  static const std::vector<SharedRound> all = [] {
    std::vector<SharedRound> rounds;
    for (int number = 1; number <= kGauntlets; ++number)
      rounds.push_back(std::make_shared<ScriptedRound>(gauntlet(number)));
    return rounds;
  }();
  return all;
}

bool same_round(const ScriptedRound& a, const ScriptedRound& b) {
  return std::tie(a.maximum_moves, a.discs, a.latent_rows) ==
         std::tie(b.maximum_moves, b.discs, b.latent_rows);
}

}  // namespace drop7
