#include "search/reference/child_set.h"

#include <doctest/doctest.h>

#include <ostream>

#include "search/reference_search.h"

namespace drop7::reference_child_set_test {

TEST_CASE("boards with the same hash stay apart, and equal boards share a child") {
  const Board a = opening_position().board;
  Board b = a;
  b.fill(cell_at(6, 1), 3);
  const auto queue = std::make_unique<WaveQueue>();
  queue->settled.set(0, a, Tag::of(0, 0b001) + 7);
  queue->settled.set(1, b, Tag::of(1, 0b010));
  queue->settled.set(2, a, Tag::of(2, 0b100) | Tag::kFlipped);
  queue->settled.set(3, b, Tag::of(3, 0b001) | Tag::kOver);
  queue->settled.size = 4;
  queue->hashes.fill(0);

  const auto children = std::make_unique<ChildSet>();
  std::array<Edge, 4> edges{};
  children->reset(4, 2);
  children->add(*queue, edges);
  const Frontier frontier = children->frontier();
  REQUIRE(frontier.positions.size() == 2);
  CHECK(frontier.positions[0].board == a);
  CHECK(frontier.positions[1].board == b);
  CHECK(frontier.wanted[0] == 0b101);
  CHECK(frontier.wanted[1] == 0b010);
  CHECK(edges[0].points == 7);
  CHECK(edges[2].child == edges[0].child);
  CHECK(&children->values()[edges[1].child] == &frontier.values[1]);
  CHECK(children->values()[edges[3].child][0] == kGameOverValue);
}

}  // namespace drop7::reference_child_set_test
