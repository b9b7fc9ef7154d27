#include "checks/check.h"

#include <fmt/format.h>
#include <hwy/targets.h>

#include <bit>

#include "base/runtime/host.h"
#include "base/runtime/vector_target.h"
#include "base/text/text.h"
#include "drop7/error.h"
#include "drop7/seeded_game.h"
#include "search/policies.h"

namespace drop7 {

CheckResult run_check(const Check& check) {
  if (stop_requested()) throw Interrupted("interrupted in the checks, before any game");
  try {
    return {check.name, true, check.verify()};
  } catch (const UserError&) {
    throw;
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& failure) {
    return {check.name, false, failure.what()};
  }
}

std::string to_text(const CheckResult& result) {
  return fmt::format("{}  {:<44}  {}", result.passed ? "PASS" : "FAIL", result.name, result.detail);
}

void require_that(bool holds, std::string_view fault) {
  if (!holds) throw CheckFailure(std::string(fault));
}

void require_at(bool holds, std::string_view fault, const Position& position) {
  if (!holds) throw CheckFailure(fmt::format("{} at {}", fault, to_text(position)));
}

Check batch_check(std::string name, std::size_t count,
                  const std::function<void(const Positions&)>& verify, Sampler sample) {
  return {std::move(name), [=] {
            verify(sample(count));
            return fmt::format("{} positions", count);
          }};
}

Check position_check(std::string name, std::size_t count,
                     const std::function<void(const Position&)>& verify, Sampler sample) {
  const auto verify_each = [verify](const Positions& positions) {
    for (const Position& position : positions) try {
        verify(position);
      } catch (const CheckFailure& failure) {
        require_at(false, failure.what(), position);
      }
  };
  return batch_check(std::move(name), count, verify_each, sample);
}

Check on_every_target(const Check& check) {
  return {check.name, [check] {
            std::string covered;
            const std::string targets = for_each_vector_target([&] { covered = check.verify(); });
            return covered + ", on " + targets;
          }};
}

bool identical(double a, double b) {
  return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
}

void append(Checks& checks, const Checks& more) {
  checks.insert(checks.end(), more.begin(), more.end());
}

std::string for_each_vector_target(const std::function<void()>& work) {
  std::vector<std::string> names;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) try {
      names.emplace_back(hwy::TargetName(target));
      const VectorTargetScope forced(target);
      work();
    } catch (const CheckFailure& failure) {
      throw CheckFailure(fmt::format("{}, on {}", failure.what(), names.back()));
    }
  return join(names, ", ");
}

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
