// The policies that come with the program.

#include "drop7/strata.h"
#include "evaluators.h"
#include "search/d7p/outside_policy.h"
#include "search/named/names.h"
#include "search/registry.h"
#include "search/root.h"
#include "search/tree/settings.h"

namespace drop7 {
namespace {

// Of an open column of the canonical position. Ties go toward the centre.
using Liking = double (*)(const Position& position, int column);

// From the position, since a policy has no seed, and its games must repeat.
double at_random(const Position& position, int column) {
  return mix(node_seed(position, 0) + column * kGoldenStep);
}

double alike(const Position& /*position*/, int /*column*/) { return 0; }

double by_room(const Position& position, int column) { return -position.board.height(column); }

double by_points(const Position& position, int column) {
  double points = 0;
  for (std::uint32_t sample = 0; sample < kDiscs; ++sample) {
    Position after = position;
    points += play_move(after, column, ChanceSample(node_seed(position, 1), sample, kDiscs)).points;
  }
  return points;
}

NamedPolicy baseline(const std::string& name, Liking liking) {
  const auto decide = [liking](const Position& position, ColumnSet allowed) {
    const Root root(position, allowed);
    ColumnValues likings;
    for (int column = 0; column < kColumns; ++column) {
      if (contains(root.columns(), column)) likings[column] = liking(root.position(), column);
    }
    return Decision{.column = root.choose(likings).column};
  };
  return {name, {}, [=](const PolicySpec& /*spec*/) { return policy_of({name}, decide); }};
}

}  // namespace

std::vector<NamedPolicy> baseline_policies() {
  return {baseline("random", at_random), baseline("centre", alike), baseline("lowest", by_room),
          baseline("greedy", by_points)};
}

Registry built_in_names() {
  NamedPolicy best = tree_policy(value_family());
  best.name = kBest;
  return {{DROP7_FAMILIES}, {best, outside_policy()}};
}

}  // namespace drop7
