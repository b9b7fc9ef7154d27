
#include <algorithm>
#include <cmath>
#include <vector>

#include "checks/plain/search.h"

namespace drop7 {
namespace {

// Each column is a stack of discs from the floor up.
using Stacks = std::array<std::vector<int>, kColumns>;

bool holds_disc(const Stacks& stacks, int column, int level) {
  return column >= 0 && column < kColumns && level >= 0 && level < std::ssize(stacks[column]);
}

bool pops(const Stacks& stacks, int column, int level) {
  if (!holds_disc(stacks, column, level)) return false;
  int left = column;
  int right = column;
  while (holds_disc(stacks, left - 1, level)) --left;
  while (holds_disc(stacks, right + 1, level)) ++right;
  const int number = stacks[column][level];
  return number == right - left + 1 || number == std::ssize(stacks[column]);
}

// Plays one wave; false if nothing pops.
bool plain_wave(Stacks& stacks, const std::function<int()>& reveal, MoveResult& result) {
  const Stacks before = stacks;
  int popped = 0;
  for (int level = kRows - 1; level >= 0; --level) {
    for (int column = 0; column < kColumns; ++column) {
      if (!holds_disc(before, column, level)) continue;
      int& disc = stacks[column][level];
      if (pops(before, column, level)) {
        disc = kEmpty;
        ++popped;
      }
      if (disc < kSolid) continue;
      const int hits = pops(before, column - 1, level) + pops(before, column + 1, level) +
                       pops(before, column, level - 1) + pops(before, column, level + 1);
      if (hits == 1 && disc == kSolid) {
        disc = kCracked;
      } else if (hits > 0) {
        disc = reveal();
        ++result.revealed;
      }
    }
  }
  if (popped == 0) return false;
  for (std::vector<int>& stack : stacks) std::erase(stack, kEmpty);
  result.cleared += popped;
  result.points += popped * static_cast<int>(7 * std::pow(++result.waves, 2.5));
  return true;
}

void plain_cascade(Stacks& stacks, const std::function<int()>& reveal, MoveResult& result) {
  while (plain_wave(stacks, reveal, result)) {
  }
  if (stacks == Stacks{}) result.points += kClearPoints;
}

bool is_full(const std::vector<int>& stack) { return stack.size() == kRows; }

}  // namespace

MoveResult plain_move(Position& position, int column, const std::function<int()>& reveal) {
  Stacks stacks;
  for (int c = 0; c < kColumns; ++c) {
    for (int level = 0; level < kRows && position.board.at(c, level) != kEmpty; ++level) {
      stacks[c].push_back(position.board.at(c, level));
    }
  }
  MoveResult result;
  stacks[column].push_back(position.next_disc);
  plain_cascade(stacks, reveal, result);
  if (--position.moves_until_rise == 0 && std::ranges::none_of(stacks, is_full)) {
    result.points += kRisePoints;
    for (std::vector<int>& stack : stacks) stack.insert(stack.begin(), kSolid);
    position.moves_until_rise = kMovesPerRise;
    plain_cascade(stacks, reveal, result);
  }
  result.over = position.moves_until_rise == 0 || std::ranges::all_of(stacks, is_full);
  position.board = {};
  for (int c = 0; c < kColumns; ++c) {
    for (int level = 0; holds_disc(stacks, c, level); ++level) {
      position.board.fill(cell_at(c, level), stacks[c][level]);
    }
  }
  return result;
}

}  // namespace drop7
