#include "gates/table_gates.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "drop7/random.h"
#include "gates/leaf_gates.h"
#include "gates/plain/tables.h"
#include "gates/policy_gates.h"
#include "gates/samples.h"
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

Gates gates_for_model(const PolicySpec& spec, Thoroughness thoroughness) {
  const std::shared_ptr<const TableFile> file = load_table_file(spec);
  const Tables& tables = file->model.tables;
  const bool full = thoroughness == Thoroughness::kFull;
  Gates gates = reference_gates({file, &tables}, full ? 4 * kSamples : 100);
  if (tables.layout.has_fill()) append(gates, fill_gates(tables.layout));
  return gates;
}

Gates gates_without_file() {
  Gates gates;
  for (const char* layout : {"rows,win32", "cols,win23,phase=cols", "wide", "base,fill=occ5",
                             "cols,win32,phase=cols,fill=hgt5"}) {
    append(gates,
           reference_gates(std::make_shared<Tables>(scrambled_tables(Layout(layout), kSamples / 2)),
                           kSamples));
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

GateSuite table_suite() { return {"ntuple", is_table_file, gates_without_file, gates_for_model}; }

std::vector<std::uint64_t> entries_read(const Tables& tables, const Position& position) {
  BoardEntries found;
  find_entries(tables, position, found);
  std::vector<std::uint64_t> entries(found.count);
  for (int table = 0; table < found.count; ++table) {
    entries[table] = tables.layout.tables()[table].offset + found.keys[table] - 1;
  }
  return entries;
}

Gate table_feature_gate(
    const Layout& layout,
    std::function<std::vector<std::uint64_t>(const Tables&, const Position&)> read,
    std::size_t count) {
  return {"ntuple " + layout.text() + ": features", [layout, read = std::move(read), count] {
            const Tables tables(layout);
            const std::vector<Position> positions = sample_positions(count);
            std::vector<std::vector<std::uint64_t>> expected;
            expected.reserve(count);
            for (const Position& position : positions)
              expected.push_back(plain_entries(layout.text(), position));
            const std::string targets = for_each_vector_target([&](const std::string& target) {
              const std::string fault = "the entries differ from the plain ones on " + target;
              for (std::size_t i = 0; i < count; ++i) {
                for (const Position& position : {positions[i], mirrored(positions[i])}) {
                  require_at(read(tables, position) == expected[i], fault, position);
                }
              }
            });
            return fmt::format("{} positions and their mirrors, on {}", count, targets);
          }};
}

Gate fill_bucket_gate(const Layout& layout,
                      std::function<int(const Layout&, const Board&)> bucket) {
  return {"ntuple " + layout.text() + ": fill buckets", [layout, bucket = std::move(bucket)] {
            std::array<int, kFillBuckets> met{};
            for (const Position& position : sample_positions(4 * kSamples)) {
              const int expected = plain_fill_bucket(layout.text(), position.board);
              for (const Position& seen : {position, mirrored(position)}) {
                require_at(bucket(layout, seen.board) == expected,
                           "the bucket differs from the plain one", seen);
              }
              ++met[expected];
            }
            if (std::ranges::count(met, 0) != 0) throw GateFailure("the samples miss a bucket");
            return fmt::format("{} boards and their mirrors, in all five buckets", 4 * kSamples);
          }};
}

Gate promotion_gate(const Layout& layout,
                    std::function<Tables(const Tables&, const Layout&)> promote) {
  return {"ntuple " + layout.text() + ": promotion", [layout, promote = std::move(promote)] {
            const Tables source = scrambled_tables(layout.without_fill(), kSamples / 2);
            const Tables result = promote(source, layout);
            std::array<bool, kFillBuckets> updated{};
            for (const Position& position : sample_positions(kSamples)) {
              require_at(identical(fast_value(result, position), fast_value(source, position)),
                         "promotion changes the value", position);
              if (!std::exchange(updated[layout.fill_bucket(position.board)], true)) {
                require_separated(result, layout, position);
              }
            }
            return fmt::format("{} values kept, and an update in each of {} buckets", kSamples,
                               std::ranges::count(updated, true));
          }};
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

Gate serial_training_gate(std::function<std::uint64_t(std::uint64_t chunk_games)> train) {
  return {"ntuple: repeatable serial training", [train = std::move(train)] {
            constexpr std::uint64_t kPublished = 0xb5c5f9335b6b26dc;
            for (const std::uint64_t chunk_games : {12, 5}) {
              const std::uint64_t print = train(chunk_games);
              if (print == kPublished) continue;
              throw GateFailure(fmt::format(
                  "in chunks of {} games the fingerprint is {:016x}, not the published {:016x}",
                  chunk_games, print, kPublished));
            }
            return std::string("the published fingerprint, whole and in chunks");
          }};
}

}  // namespace drop7
