#include "checks/plain/search.h"

#include <algorithm>
#include <cmath>

#include "drop7/random.h"

namespace drop7 {
namespace {

Position plain_canonical(Position position) {
  const std::string text = to_text(position.board);
  std::string mirror = text;
  for (auto row = mirror.begin(); row != mirror.end(); row += kColumns) {
    std::reverse(row, row + kColumns);
  }
  if (mirror < text) position.board = parse_board(mirror);
  return position;
}

std::uint32_t plain_node_seed(const Position& position, std::uint32_t depth) {
  std::uint32_t hash = 0x811c9dc5;
  for (const char digit : to_text(position.board)) hash = (hash ^ (digit - '0' + 1)) * 0x01000193;
  hash = ((hash ^ position.next_disc) * 0x01000193) ^ position.moves_until_rise;
  return mix(hash ^ 0xd7075eed ^ ((depth + 1) * 0x85ebca6b));
}

struct PlainSearch {
  const Leaf& leaf;
  std::uint32_t strata;

  int draw(std::uint32_t node, std::uint32_t sample, std::uint32_t domain,
           std::uint32_t event) const {
    const std::uint32_t e = mix(node ^ domain ^ ((event + 1) * 0x85ebca6b));
    const double jitter = std::ldexp(mix(e ^ ((sample + 1) * 0x9e3779b9)), -32);
    return 1 + static_cast<int>((((sample + e % strata) % strata + jitter) / strata) * 7);
  }

  double action(const Position& position, int column, int depth) const {
    const std::uint32_t node = plain_node_seed(position, depth);
    double sum = 0;
    for (std::uint32_t sample = 0; sample < strata; ++sample) {
      Position child = position;
      std::uint32_t event = 0;
      const MoveResult move =
          plain_move(child, column, [&] { return draw(node, sample, 0x5245564c, event++); });
      child.next_disc = static_cast<std::uint8_t>(draw(node, sample, 0x44495343, 0));
      sum += move.points + (move.over ? kGameOverValue : value(plain_canonical(child), depth - 1));
    }
    return sum / strata;
  }

  Decision decide(const Position& position, int depth) const {
    Decision decision;
    for (const int column : {3, 2, 4, 1, 5, 0, 6}) {
      if (!position.board.is_open(column)) continue;
      decision.values[column] = action(position, column, depth);
      if (decision.column == kNoColumn ||
          decision.values[column] > decision.values[decision.column]) {
        decision.column = column;
      }
    }
    return decision;
  }

  double value(const Position& position, int depth) const {
    if (depth == 0) return leaf.value_of(position);
    const Decision decision = decide(position, depth);
    return *decision.values[decision.column];
  }
};

}  // namespace

Decision plain_search(const Leaf& leaf, const SearchShape& shape, const Position& position) {
  if (position.is_finished()) return {};
  const Position root = plain_canonical(position);
  const PlainSearch search{leaf, static_cast<std::uint32_t>(shape.strata)};
  Decision decision = search.decide(root, shape.depth);
  if (root.board != position.board) {
    decision.column = kColumns - 1 - decision.column;
    std::ranges::reverse(decision.values);
  }
  return decision;
}

}  // namespace drop7
