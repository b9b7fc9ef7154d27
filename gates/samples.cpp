#include "gates/samples.h"

#include "drop7/seeded_game.h"
#include "search/policies.h"

namespace drop7 {
namespace {

int draw_below(Mulberry32& random, int count) {
  return static_cast<int>(below(count, random.next()));
}

void deal(Position& position, Mulberry32& random) {
  position.next_disc = static_cast<std::uint8_t>(disc_from(random.next()));
}

void play_a_few_moves(Position& game, Mulberry32& random) {
  for (int moves = 1 + draw_below(random, 12); moves > 0; --moves) {
    int column = draw_below(random, kColumns);
    while (!game.board.is_open(column)) column = (column + 1) % kColumns;
    if (play_move(game, column, random).over) game = opening_position();
    deal(game, random);
  }
}

Position built_position(Mulberry32& random) {
  constexpr std::array<std::string_view, 6> kMixes = {"123456789",  "1122289", "2222227",
                                                      "5667778899", "1114567", "34567888999"};
  const std::string_view mix = kMixes[draw_below(random, kMixes.size())];
  const int lowest = draw_below(random, 3) == 0 ? draw_below(random, kRows) : 0;
  const bool symmetric = draw_below(random, 8) == 0;
  Position position;
  for (int column = 0; column < (symmetric ? 4 : kColumns); ++column) {
    const int height = lowest + draw_below(random, kRows + 1 - lowest);
    for (int level = 0; level < height; ++level) {
      const CellSet cell = cell_at(column, level);
      const int content = mix[draw_below(random, static_cast<int>(mix.size()))] - '0';
      position.board.fill(symmetric ? cell | mirrored(cell) : cell, content);
    }
  }
  position.moves_until_rise = static_cast<std::uint8_t>(1 + draw_below(random, kMovesPerRise));
  deal(position, random);
  return position;
}

}  // namespace

std::vector<Position> sample_positions(std::size_t count) {
  Mulberry32 random(0x6a7e5);
  Position game = opening_position();
  std::vector<Position> positions;
  while (positions.size() < count) {
    play_a_few_moves(game, random);
    const Position position = positions.size() % 2 == 0 ? game : built_position(random);
    if (!position.is_finished()) positions.push_back(position);
  }
  return positions;
}

std::vector<Position> positions_met(const std::string& policy, std::uint32_t first_seed,
                                    std::size_t count, int step) {
  const auto player = make_policy({policy});
  std::vector<Position> positions;
  for (std::uint32_t seed = first_seed, met = 0; positions.size() < count; ++seed) {
    for (SeededGame game(seed); !game.position().is_finished() && positions.size() < count;) {
      if (++met % step == 0) positions.push_back(game.position());
      game.play(player->decide(game.position()).column);
    }
  }
  return positions;
}

std::vector<Position> finished_positions() {
  std::vector<Position> positions;
  for (const Position& sample : sample_positions(8)) {
    Position lost = sample;
    lost.board.fill(column_cells(0) & ~sample.board.occupied(), kSolid);
    lost.moves_until_rise = 0;
    Position full = sample;
    full.board.fill(kAllCells & ~sample.board.occupied(), kCracked);
    positions.insert(positions.end(), {lost, full});
  }
  return positions;
}

}  // namespace drop7
