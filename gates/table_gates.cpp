#include "gates/table_gates.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "drop7/random.h"
#include "gates/leaf_gates.h"
#include "gates/plain/tables.h"
#include "gates/policy_gates.h"
#include "ntuple/dense.h"
#include "ntuple/edits.h"
#include "search/ntuple/leaf.h"
#include "train/tables/learner.h"

namespace drop7 {
namespace {

constexpr std::size_t kSamples = 500;

// Tables in which the first `count` sampled positions read weights that all differ.
Tables scrambled_tables(const Layout& layout, std::size_t count) {
  Tables tables = SharedTables(Tables(layout)).tables();
  Mulberry32 random(1);
  for (const Position& position : sample_positions(count)) {
    const std::vector<std::uint64_t> entries = plain_entries(layout.text(), position);
    for (int table = 0; table < layout.table_count(); ++table) {
      const auto index = static_cast<std::uint32_t>(entries[table] - layout.tables()[table].offset);
      *tables.own[table].claim_alone(index + 1).bits =
          float_bits(static_cast<float>(random.next()) * 0x1p-32F) ^ tables.blanks.front();
    }
  }
  return tables;
}

float plain_value(const Tables& tables, const Position& position) {
  const std::vector<std::uint64_t> entries = plain_entries(tables.layout.text(), position);
  float sum = 0;
  for (int table = 0; table < tables.layout.table_count(); ++table) {
    sum += tables.weight(table, entries[table] - tables.layout.tables()[table].offset);
  }
  return sum;
}

float fast_value(const Tables& tables, const Position& position) {
  float value = 0;
  evaluate_tables(tables, {&position, 1}, {&value, 1});
  return value;
}

// The features, and the leaf's sum of them, on these tables.
Gates reference_gates(const std::shared_ptr<const Tables>& tables, std::size_t count) {
  const LoadedLeaf leaf{make_table_leaf(tables), {"ntuple " + tables->layout.text()}};
  const auto plain = [tables](const Position& position) {
    return static_cast<double>(plain_value(*tables, position)) * kRisePoints;
  };
  return {table_feature_gate(tables->layout, entries_read, count),
          leaf_reference_gate(leaf, plain, count)};
}

Gates fill_gates(const Layout& layout) {
  return {fill_bucket_gate(layout, &Layout::fill_bucket), promotion_gate(layout, promoted)};
}

// After one update of `position`, its entries have moved and their copies in other buckets have
// not.
void require_separated(const Tables& before, const Layout& layout, const Position& position) {
  SharedTables shared(before);
  TableUpdater updater(shared, {});
  Position finished = position;
  finished.moves_until_rise = 0;
  updater.begin_game(position);
  updater.learn(fast_value(before, position) + 1, finished);
  const std::vector<std::uint64_t> entries = plain_entries(layout.text(), position);
  for (int table = 0; table < layout.table_count(); ++table) {
    const TableShape& shape = layout.tables()[table];
    const std::uint64_t read = entries[table] - shape.offset;
    const std::uint32_t step = shape.entries_per_bucket();
    for (std::uint32_t index = read % step; index < shape.entries; index += step) {
      const bool moved = updater.tables().weight(table, index) != before.weight(table, index);
      require_at(moved == (index == read), "an update does not separate the buckets", position);
    }
  }
}

}  // namespace

Gates table_model_gates(const PolicySpec& spec, Thoroughness thoroughness) {
  const std::shared_ptr<const TableFile> file = load_table_file(spec);
  const Tables& tables = file->model.tables;
  const bool full = thoroughness == Thoroughness::kFull;
  Gates gates = reference_gates({file, &tables}, full ? 4 * kSamples : 100);
  if (tables.layout.has_fill()) append(gates, fill_gates(tables.layout));
  return gates;
}

Gates table_gates() {
  Gates gates;
  for (const char* layout : {"rows,win32", "cols,win23,phase=cols", "wide", "base,fill=occ5",
                             "cols,win32,phase=cols,fill=hgt5"}) {
    const auto tables = std::make_shared<Tables>(scrambled_tables(Layout(layout), kSamples / 2));
    append(gates, reference_gates(tables, kSamples));
  }
  const auto base = std::make_shared<Tables>(scrambled_tables(Layout(kBaseLayout), kSamples));
  append(gates, reference_gates(base, kSamples));
  append(gates, model_gates({make_table_leaf(base), {"ntuple"}}, Thoroughness::kFull));
  append(gates, policy_gates(make_direct_policy(base, {"ntuple-direct"}), kSamples));
  append(gates, fill_gates(Layout("base,fill=occ5")));
  append(gates, fill_gates(Layout("base,fill=hgt5")));
  gates.push_back(serial_training_gate(published_run_fingerprint));
  return gates;
}

std::vector<std::uint64_t> entries_read(const Tables& tables, const Position& position) {
  BoardEntries found;
  find_entries(tables, position, found);
  std::vector<std::uint64_t> entries(found.count);
  for (int table = 0; table < found.count; ++table) {
    entries[table] = tables.layout.tables()[table].offset + found.keys[table] - 1;
  }
  return entries;
}

Gate table_feature_gate(const Layout& layout, decltype(&entries_read) read, std::size_t count) {
  const auto check = [read, tables = Tables(layout)](const Position& position) {
    const std::vector<std::uint64_t> expected = plain_entries(tables.layout.text(), position);
    for_each_vector_target([&] {
      require_that(
          read(tables, position) == expected && read(tables, mirrored(position)) == expected,
          "the entries differ from the plain ones");
    });
  };
  return position_gate("ntuple " + layout.text() + ": features", count, check);
}

Gate fill_bucket_gate(const Layout& layout,
                      const std::function<int(const Layout&, const Board&)>& bucket) {
  const auto check = [=](const Positions& positions) {
    std::set<int> met;
    for (const Position& position : positions) {
      const int expected = *met.insert(plain_fill_bucket(layout.text(), position.board)).first;
      for (const Position& seen : {position, mirrored(position)})
        require_at(bucket(layout, seen.board) == expected, "the bucket differs", seen);
    }
    require_that(met.size() == kFillBuckets, "the samples miss a bucket");
  };
  return batch_gate("ntuple " + layout.text() + ": fill buckets", 4 * kSamples, check);
}

Gate promotion_gate(const Layout& layout, Tables (*promote)(const Tables&, const Layout&)) {
  return batch_gate("ntuple " + layout.text() + ": promotion", kSamples, [=](const Positions& all) {
    const Tables source = scrambled_tables(layout.without_fill(), kSamples / 2);
    const Tables result = promote(source, layout);
    std::set<int> updated;
    for (const Position& position : all) {
      require_at(identical(fast_value(result, position), fast_value(source, position)),
                 "promotion changes the value", position);
      if (updated.insert(layout.fill_bucket(position.board)).second)
        require_separated(result, layout, position);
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

Gate serial_training_gate(const std::function<std::uint64_t(std::uint64_t chunk_games)>& train) {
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
