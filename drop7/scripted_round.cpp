#include "drop7/scripted_round.h"

#include <fmt/format.h>

#include "drop7/random.h"

namespace drop7 {

std::string gauntlet_id(int number) { return fmt::format("gauntlet-{:02}", number); }

ScriptedRound gauntlet(int number) {
  constexpr std::uint32_t kFirstState = 0x5eed0000;
  constexpr int kLatentRows = 420;
  ScriptedRound round{gauntlet_id(number),
                      fmt::format("Gauntlet {:02}", number),
                      kDefaultMoveCap,
                      std::vector<std::uint8_t>(kDefaultMoveCap),
                      {}};
  round.latent_rows.resize(kLatentRows);
  Mulberry32 random(kFirstState + number);
  for (std::uint8_t& disc : round.discs) disc = disc_from(random.next());
  for (auto& row : round.latent_rows) {
    for (std::uint8_t& hidden : row) hidden = disc_from(random.next());
  }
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
