#include "analysis/deep_value.h"

#include <utility>

#include "drop7/error.h"
#include "search/selective/look_ahead.h"

namespace drop7 {
namespace {

// Columns within so many rises of the best are followed so deep, along so many paths.
struct Rung {
  double margin;
  int depth;
  int paths;
};

struct Recipe {
  int samples;  // of the first move's reveals
  double inner_samples;
  std::vector<Rung> rungs;
};

Recipe recipe_for(Care care) {
  constexpr double kAny = 1e9;
  if (care == Care::kSurvey) return {98, 21, {{kAny, 2, 3}, {2, 3, 7}}};
  if (care == Care::kLabel) return {343, 49, {{kAny, 2, 7}, {2.5, 3, 14}, {0.6, 4, 49}}};
  if (care == Care::kMeasure) return {196, 21, {{kAny, 3, 14}}};
  return {686, 49, {{kAny, 4, 196}}};
}

// Much of what more plies add is common to all the columns, so those left behind get the mean of
// it.
void climb(const Rung& rung, const Position& position, LookAhead& look_ahead, Choice& choice) {
  ColumnSet climbed = 0;
  for (ColumnSet close = 0;
       (close = contenders(choice, rung.margin * kRisePoints) & ~climbed) != 0;) {
    double added = 0;
    for (int column = 0; column < kColumns; ++column) {
      if (!contains(close, column)) continue;
      const double deeper =
          look_ahead.correction(position, column, choice[column], rung.depth, rung.paths);
      added += (deeper - std::exchange(choice[column].correction, deeper)) / std::popcount(close);
    }
    for (int column = 0; column < kColumns && climbed == 0; ++column) {
      if (!contains(close, column)) choice[column].correction += added;
    }
    climbed |= close;
  }
}

}  // namespace

void require_deep_judge(const LoadedLeaf& judge) {
  if (is_deep_judge(*judge.leaf)) return;
  throw UserError("the judge " + judge.info.name +
                  " does not estimate the points to come from a board: use value or ntuple");
}

ColumnValues deep_values(const Leaf& judge, const Position& position, Care care, std::uint32_t draw,
                         ColumnSet columns) {
  constexpr std::uint32_t kLabelDomain = 0x4c41424c;
  const Recipe recipe = recipe_for(care);
  const SelectiveSettings settings{.doubt = 0,
                                   .inner_first = kDiscs,
                                   .inner_samples = recipe.inner_samples,
                                   .race_margin = 1.5,
                                   .inner_width = 1,
                                   .max_work = 1e9};
  const std::uint32_t salt = mix(draw * kGoldenStep + kLabelDomain);
  const Root root(position, columns);
  OnePly one_ply(judge);
  LookAhead look_ahead(one_ply, settings, salt);

  Choice choice;
  one_ply.race(root.position(), root.columns(), sample_seed(root.position()) - salt,
               {recipe.samples, recipe.samples, 0}, {&choice, 1});
  for (const Rung& rung : recipe.rungs) {
    if (&rung != recipe.rungs.data() &&
        std::has_single_bit(contenders(choice, rung.margin * kRisePoints)))
      break;
    climb(rung, root.position(), look_ahead, choice);
  }
  ColumnValues values;
  for (int column = 0; column < kColumns; ++column) {
    if (choice[column].samples != 0) values[root.turned(column)] = choice[column].value();
  }
  return values;
}

int best_of(const ColumnValues& values) {
  int best = kNoColumn;
  for (const int column : kColumnOrder) {
    if (values[column] && (best == kNoColumn || values[column] > values[best])) best = column;
  }
  return best;
}

}  // namespace drop7
