#include "checks/table_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "checks/leaf_checks.h"
#include "checks/plain/tables.h"
#include "checks/policy_checks.h"
#include "drop7/random.h"
#include "ntuple/dense.h"
#include "ntuple/edits.h"
#include "search/ntuple/leaf.h"
#include "train/tables/learner.h"

namespace drop7 {
namespace {

constexpr std::size_t kSamples = 500;

// It has every kind of family and of digit.
constexpr const char* kVariedLayout =
    "cols+mirror,rows+risen+mirror+levels=1-3,win22+phase+fill=occ:9:20:31,shape=x../xxx+mirror,"
    "shape=h.d/.x./x.x+columns=2+levels=0,heights3+risen+fill=hgt:2:5+mirror,"
    "shape=ppp+mirror+phase,shape=d/p+risen,bias+phase+fill=occ5,output=sigmoid";

struct PlainRead {
  int table;
  std::uint32_t index;
};

std::vector<PlainRead> plain_reads(const Layout& layout, const Position& position) {
  std::vector<PlainRead> reads;
  for (const std::uint64_t entry : plain_entries(layout, position)) {
    const auto shape =
        std::ranges::upper_bound(layout.tables(), entry, {}, &TableShape::offset) - 1;
    reads.push_back({static_cast<int>(shape - layout.tables().begin()),
                     static_cast<std::uint32_t>(entry - shape->offset)});
  }
  return reads;
}

// Tables in which the first `count` sampled positions read weights that all differ.
Tables scrambled_tables(const Layout& layout, std::size_t count) {
  Tables tables = SharedTables(Tables(layout)).tables();
  Mulberry32 random(1);
  for (const Position& position : sample_positions(count)) {
    for (const auto [table, index] : plain_reads(layout, position)) {
      *tables.own[table].claim_alone(index + 1).bits =
          float_bits(static_cast<float>(random.next()) * 0x1p-32F) ^ tables.blanks.front();
    }
  }
  return tables;
}

float plain_value(const Tables& tables, const Position& position) {
  float sum = 0;
  std::optional<UntouchedPrice> price = tables.untouched;
  for (const auto [table, index] : plain_reads(tables.layout, position)) {
    float weight = tables.weight(table, index);
    if (price && identical(weight, tables.starting_value))
      weight = std::exchange(price->first, price->first + price->step);
    sum += weight;
  }
  return tables.layout.value_of_sum(sum);
}

float fast_value(const Tables& tables, const Position& position) {
  float value = 0;
  evaluate_tables(tables, {&position, 1}, {&value, 1});
  return value;
}

// The features, and the leaf's sum of them, on these tables.
Checks reference_checks(const std::shared_ptr<const Tables>& tables, std::size_t count) {
  const LoadedLeaf leaf{make_table_leaf(tables), {"ntuple " + tables->layout.text()}};
  const auto plain = [tables](const Position& position) {
    return static_cast<double>(plain_value(*tables, position)) * kRisePoints;
  };
  return {table_feature_check(tables->layout, entries_read, count),
          leaf_reference_check(leaf, plain, count)};
}

// After one update of `position`, its entries have moved and their copies in other buckets have
// not.
void require_separated(const Tables& before, const Position& position) {
  SharedTables shared(before);
  TableUpdater updater(shared, {});
  Position finished = position;
  finished.moves_until_rise = 0;
  updater.begin_game(position);
  updater.learn(fast_value(before, position) + 1, finished);
  for (const auto [table, read] : plain_reads(before.layout, position)) {
    const TableShape& shape = before.layout.tables()[table];
    const std::uint32_t step = shape.entries_per_bucket();
    for (std::uint32_t index = read % step; index < shape.entries; index += step) {
      const bool moved = updater.tables().weight(table, index) != before.weight(table, index);
      require_at(moved == (index == read), "an update does not separate the buckets", position);
    }
  }
}

}  // namespace

Checks table_model_checks(const PolicySpec& spec, Thoroughness thoroughness) {
  const std::shared_ptr<const TableFile> file = load_table_file(spec);
  return reference_checks({file, &file->model.tables},
                          thoroughness == Thoroughness::kFull ? 4 * kSamples : 100);
}

Checks table_checks() {
  Checks checks;
  for (const char* layout : {"rows,win32", "cols,win23,phase=cols", "wide", "base,fill=occ5",
                             "cols,win32,phase=cols,fill=hgt5"}) {
    const auto tables = std::make_shared<Tables>(scrambled_tables(Layout(layout), kSamples / 2));
    append(checks, reference_checks(tables, kSamples));
  }
  const auto base = std::make_shared<Tables>(scrambled_tables(Layout(kBaseLayout), kSamples));
  append(checks, reference_checks(base, kSamples));
  append(checks, model_checks({make_table_leaf(base), {"ntuple"}}, Thoroughness::kFull));
  append(checks, policy_checks(make_direct_policy(base, {"ntuple-direct"}), kSamples));
  const auto varied =
      std::make_shared<Tables>(scrambled_tables(Layout(kVariedLayout), kSamples / 2));
  varied->untouched = {0.25F, -0.125F};
  append(checks, reference_checks(varied, kSamples));
  append(checks, model_checks({make_table_leaf(varied), {"varied ntuple"}}, Thoroughness::kQuick));
  for (const auto& [source, layout] :
       {std::pair{"base", "base,fill=occ5"},
        {"base", "base,fill=hgt5"},
        {"cols,win23", "cols,win23,win22,phase=cols,fill=occ:10:16:22:28:34:40"},
        {"win22,mirror,fill=occ:20", "win22+phase,heights2,mirror,fill=occ:10:20:30"},
        {"win22,fill=occ5", "win22,fill=hgt:4"}})
    checks.push_back(growth_check(Layout(source), Layout(layout), grown_tables));
  checks.push_back(serial_training_check(published_run_fingerprint));
  return checks;
}

std::vector<std::uint64_t> entries_read(const Tables& tables, const Position& position) {
  BoardEntries found;
  find_entries(tables, position, found);
  std::vector<std::uint64_t> entries(found.count);
  for (int read = 0; read < found.count; ++read) {
    const int table = tables.layout.reads()[read].table;
    entries[read] = tables.layout.tables()[table].offset + found.keys[read] - 1;
  }
  return entries;
}

Check table_feature_check(const Layout& layout, decltype(&entries_read) read, std::size_t count) {
  const auto verify = [read, tables = Tables(layout)](const Position& position) {
    const std::vector<std::uint64_t> expected = plain_entries(tables.layout, position);
    for_each_vector_target([&] {
      require_that(
          read(tables, position) == expected && read(tables, mirrored(position)) == expected,
          "the entries differ from the plain ones");
    });
  };
  return position_check("ntuple " + layout.text() + ": features", count, verify);
}

Check growth_check(const Layout& source, const Layout& layout,
                   Tables (*grow)(const Tables&, const Layout&)) {
  return batch_check("ntuple " + layout.text() + ": growth", kSamples, [=](const Positions& all) {
    const Tables before = scrambled_tables(source, kSamples / 2);
    const Tables after = grow(before, layout);
    require_that(after.layout.entries() >= layout.entries(), "the tables have not grown");
    std::set<int> updated;
    for (const Position& position : all) {
      require_at(identical(fast_value(after, position), fast_value(before, position)),
                 "growth changes the value", position);
      if (updated.insert(layout.families().front().fill.bucket_of(position.board)).second)
        require_separated(after, position);
    }
  });
}

std::uint64_t published_run_fingerprint(std::uint64_t chunk_games) {
  constexpr SeedRange kSeeds{0xa5277200, 12};
  TableLearner learner({.layout = "rows,win32", .seeds = kSeeds, .move_cap = 200});
  Chunk chunk;
  chunk.until_moves = UINT64_MAX;
  while (chunk.until_games < kSeeds.count) {
    chunk.until_games = std::min(chunk.until_games + chunk_games, kSeeds.count);
    learner.train(chunk);
  }
  return fingerprint(learner.tables());
}

Check serial_training_check(const std::function<std::uint64_t(std::uint64_t chunk_games)>& train) {
  return {"ntuple: repeatable serial training", [train] {
            constexpr std::uint64_t kPublished = 0xb5c5f9335b6b26dc;
            for (const std::uint64_t games : {12, 5}) {
              require_that(train(games) == kPublished,
                           fmt::format("in chunks of {} games it has another fingerprint", games));
            }
            return std::string("the published fingerprint, whole and in chunks");
          }};
}

}  // namespace drop7
