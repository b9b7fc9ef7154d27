#include "drop7/scripted_round.h"

#include <fmt/format.h>

#include "drop7/random.h"

namespace drop7 {

std::string gauntlet_id(int number) { return fmt::format("gauntlet-{:02}", number); }

ScriptedRound round_from_seed(std::uint32_t seed) {
  constexpr int kLatentRows = 420;
  ScriptedRound round{"", "", kDefaultMoveCap, std::vector<std::uint8_t>(kDefaultMoveCap), {}};
  round.latent_rows.resize(kLatentRows);
  Mulberry32 random(seed);
  for (std::uint8_t& disc : round.discs) disc = disc_from(random.next());
  for (auto& row : round.latent_rows) {
    for (std::uint8_t& hidden : row) hidden = disc_from(random.next());
  }
  return round;
}

ScriptedRound gauntlet(int number) {
  ScriptedRound round = round_from_seed(0x5eed0000 + number);
  round.id = gauntlet_id(number);
  round.name = fmt::format("Gauntlet {:02}", number);
  return round;
}

ScriptedGame::ScriptedGame(const ScriptedRound& round) : round_(&round) {
  for (const auto& row : round.latent_rows) {
    for (int column = 0; column < kColumns; ++column) hidden_[column].push_back(row[column]);
  }
  deal();
}

int ScriptedGame::take_hidden(Cover cover) {
  std::vector<std::uint8_t>& numbers = hidden_[cover.column];
  const int number = numbers.at(cover.covers_above);
  numbers.erase(numbers.begin() + cover.covers_above);
  return number;
}

void ScriptedGame::deal() {
  if (moves_ < round_->discs.size()) position_.next_disc = round_->discs[moves_];
}

}  // namespace drop7
