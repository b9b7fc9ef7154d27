#include "train/tables/lessons.h"

#include <algorithm>
#include <numeric>

#include "play/moves.h"
#include "search/ntuple/leaf.h"
#include "search/reference_search.h"

namespace drop7 {
namespace {

// The teacher's values, in rises, of as many boards as are learned together.
void ask_teacher(const Leaf& teacher, std::span<const Position> boards, std::span<float> rises) {
  std::array<double, BoardKeys::kMostBoards> points{};
  teacher.evaluate(boards, std::span(points).first(boards.size()));
  for (std::size_t i = 0; i < boards.size(); ++i) {
    if (!std::isfinite(points[i]))
      throw UserError("the teacher's value of " + to_text(boards[i]) + " is not finite");
    rises[i] = static_cast<float>(points[i] / kRisePoints);
  }
}

std::uint8_t random_disc(Mulberry32& random) {
  return static_cast<std::uint8_t>(disc_from(random.next()));
}

}  // namespace

Siblings::Siblings(const Position& position, std::uint32_t reveal_seed, const Leaf& teacher) {
  std::array<int, kColumns> columns{};
  std::array<float, kColumns> paid{};
  for (int column = 0; column < kColumns; ++column) {
    if (!position.board.is_open(column)) continue;
    Position& after = boards[count] = position;
    const MoveResult move = play_move(after, column, Mulberry32(reveal_seed));
    if (move.over || std::ranges::count(positions(), after) != 0) continue;
    columns[count] = column;
    paid[count++] = rises_paid(move);
  }
  if (count == 0) return;
  ask_teacher(teacher, positions(), values);
  std::size_t best = 0;
  for (std::size_t i = 1; i < count; ++i) {
    if (paid[i] + values[i] > paid[best] + values[best]) best = i;
  }
  best_column = columns[best];
}

std::vector<Siblings> held_out_siblings(const Leaf& teacher) {
  constexpr std::size_t kMoves = 1 << 14;
  Mulberry32 chance(0x48454c44);
  Position position = opening_position();
  std::vector<Siblings> held_out;
  while (held_out.size() < kMoves) {
    position.next_disc = random_disc(chance);
    const int column = held_out.emplace_back(position, mix(chance.next()), teacher).best_column;
    if (column == kNoColumn || play_move(position, column, chance).over)
      position = opening_position();
  }
  return held_out;
}

double sibling_error(const Tables& tables, std::span<const Siblings> held_out) {
  double sum = 0;
  double boards = 0;
  for (const Siblings& siblings : held_out) {
    std::array<float, kColumns> errors{};
    evaluate_tables(tables, siblings.positions(), errors);
    for (std::size_t i = 0; i < siblings.count; ++i) errors[i] -= siblings.values[i];
    const double total = std::accumulate(errors.begin(), errors.end(), 0.0);
    for (std::size_t i = 0; i < siblings.count; ++i, ++boards)
      sum += std::abs(errors[i] - total / static_cast<double>(siblings.count));
  }
  return sum / boards * kRisePoints;
}

GameLessons::GameLessons(const TableTraining& settings, TableUpdater& updater)
    : settings_(settings), updater_(updater), own_leaf_(borrow_table_leaf(updater.tables())) {}

TrainingTotals GameLessons::play(std::uint64_t number) {
  const std::uint32_t seed = settings_.seeds[number % settings_.seeds.count];
  SeededGame game(seed);
  random_ =
      Mulberry32(mix(settings_.train_seed) ^ mix(seed) ^ mix(~static_cast<std::uint32_t>(number)));
  TrainingTotals totals{.games = 1};
  updater_.begin_game(game.position());
  while (!game.position().is_finished() && game.moves() < settings_.move_cap) {
    const Position before = game.position();
    int teachers_column = kNoColumn;
    if (teacher_ != nullptr) {
      const Siblings siblings(before, mix(random_.next()), *teacher_);
      totals.error += teach(siblings);
      teachers_column = siblings.best_column;
    }
    const MoveResult move = game.play(choose_column(before, teachers_column));
    if (teacher_ == nullptr && settings_.lambda == 0) {
      totals.error += updater_.learn(rises_paid(move), game.position());
    } else if (teacher_ == nullptr) {
      steps_.push_back({before, rises_paid(move)});
    }
    if (settings_.visited != 0) learn_visited();
    totals.points += move.points;
    ++totals.moves;
  }
  if (!steps_.empty()) totals.error += learn_returns(game.position());
  return totals;
}

int GameLessons::choose_column(const Position& position, int teachers_column) {
  if (random_.next() * 0x1p-32 < settings_.epsilon)
    return random_open_column(position.board, random_);
  if (!settings_.search_depth && teachers_column != kNoColumn) return teachers_column;
  if (settings_.search_depth > 1 || settings_.visited != 0) return search(position);
  return player_.choose(updater_.tables(), position).column;
}

int GameLessons::search(const Position& position) {
  sampler_.begin_move(*own_leaf_, mix(random_.next()));
  SearchCounts counts;
  return reference_search(sampler_, {settings_.search_depth.value_or(1), settings_.reveal_samples},
                          1, position, kEveryColumn, counts)
      .column;
}

// A search also values the boards that follow a bad move. So half of the time the tables learn
// those too: the siblings that follow one of these boards, chosen at random.
float GameLessons::teach(const Siblings& siblings) {
  if (siblings.count == 0) return 0;
  const float error = updater_.learn_together(siblings.positions(), siblings.values);
  if (below(2, random_.next()) == 0) {
    Position aside = siblings.boards[below(siblings.count, random_.next())];
    aside.next_disc = random_disc(random_);
    const Siblings further(aside, mix(random_.next()), *teacher_);
    if (further.count != 0) updater_.learn_together(further.positions(), further.values);
  }
  return error;
}

// Without a teacher, a board's target is the tables' own value of it one ply deep, for a random
// disc.
void GameLessons::learn_visited() {
  const std::vector<Position> visited = sampler_.take_with_discs();
  if (teacher_ == nullptr) {
    for (const Position& board : visited) {
      const DirectChoice choice = player_.choose(updater_.tables(), board);
      updater_.learn_toward(board, choice.rises[choice.column].value_or(0));
    }
    return;
  }
  std::array<float, BoardKeys::kMostBoards> targets{};
  for (std::size_t first = 0; first < visited.size(); first += targets.size()) {
    const auto boards =
        std::span(visited).subspan(first, std::min(targets.size(), visited.size() - first));
    ask_teacher(*teacher_, boards, targets);
    updater_.learn_together(boards, targets);
  }
}

// From the end of the game back, each board moves toward its λ-return:
//
//   return(t) = paid(t) + (1 - λ) × value(t + 1) + λ × return(t + 1)
double GameLessons::learn_returns(const Position& last) {
  float to_come = 0;
  if (!last.is_finished()) evaluate_tables(updater_.tables(), {&last, 1}, {&to_come, 1});
  double error = 0;
  for (; !steps_.empty(); steps_.pop_back()) {
    const float target = steps_.back().paid + to_come;
    const float value = updater_.learn_toward(steps_.back().before, target);
    error += std::abs(target - value);
    to_come = (1 - settings_.lambda) * value + settings_.lambda * target;
  }
  return error;
}

}  // namespace drop7
