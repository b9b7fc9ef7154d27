#include "ntuple/edits.h"

#include <fmt/format.h>

#include <algorithm>

#include "drop7/error.h"
#include "ntuple/census.h"

namespace drop7 {
namespace {

// The entries of a layer, each with the bits that `bits_for` gives its index, but for any at 0.
template <class BitsFor>
EntryStore rewritten(const EntryStore& layer, const BitsFor& bits_for) {
  std::vector<StoredEntry> entries;
  layer.for_each([&](const StoredEntry& entry) {
    const std::uint32_t bits = bits_for(entry);
    if (bits != 0) entries.push_back({entry.index, bits});
  });
  return EntryStore::holding(entries, false);
}

// `prices` has the bits of a value for each class.
Tables with_prices(const Tables& source, const std::vector<std::uint32_t>& prices) {
  const std::uint32_t start = float_bits(source.starting_value);
  std::vector<std::uint32_t> blanks = source.blanks_by_class();
  require_unedited(source);
  for (std::size_t i = 0; i < blanks.size(); ++i) {
    if (blanks[i] == start) blanks[i] = prices[i];
  }
  Tables result = source;
  result.set_blanks(std::move(blanks));
  for (int table = 0; table < source.layout.table_count(); ++table) {
    const auto edited = [&](std::uint32_t index, std::uint32_t bits) {
      return bits == start ? prices[source.class_of(table, index)] : bits;
    };
    if (!source.inherited.empty()) {
      result.inherited[table] = rewritten(source.inherited[table], [&](const StoredEntry& entry) {
        return edited(entry.index, entry.bits ^ source.blank_bits(table, entry.index)) ^
               result.blank_bits(table, entry.index);
      });
    }
    result.own[table] = rewritten(source.own[table], [&](const StoredEntry& entry) {
      return edited(entry.index, entry.bits ^ source.underlying_bits(table, entry.index)) ^
             result.underlying_bits(table, entry.index);
    });
  }
  return result;
}

}  // namespace

void require_unedited(const Tables& tables) {
  const std::vector<std::uint32_t> blanks = tables.blanks_by_class();
  const auto is_edited = [&](std::uint32_t blank) {
    return blank != float_bits(tables.starting_value) && blank != kAddedBlank;
  };
  // An edit changes a class or more in every table. A published file's blanks are guessed, and one
  // here and there may be wrong.
  const auto added = std::ranges::count(blanks, kAddedBlank) / kClassesPerTable;
  if (std::ranges::count_if(blanks, is_edited) >= tables.layout.table_count() - added) {
    throw UserError(
        "these tables were edited already, or began at another value, so their untouched entries "
        "cannot be told from the rest: use the .d7t file that training wrote");
  }
}

Tables with_untouched_priced(const Tables& source, float price) {
  return with_prices(source, std::vector(source.blanks_by_class().size(), float_bits(price)));
}

Tables with_class_means(const Tables& source) {
  std::vector<std::uint32_t> prices;
  for (int table = 0; table < source.layout.table_count(); ++table) {
    for (const ClassCensus& census : take_census(source, table)) {
      prices.push_back(float_bits(census.touched == 0 ? source.starting_value
                                                      : static_cast<float>(census.mean())));
    }
  }
  return with_prices(source, prices);
}

namespace {

bool can_hold(const TableFamily& larger, const TableFamily& source) {
  return larger.tuples_text() == source.tuples_text() && (larger.phased || !source.phased) &&
         larger.fill.refines(source.fill);
}

// For each of the source's families, the one of `layout` that takes its entries, or -1. They keep
// their order, and so does the sum.
std::vector<int> heirs_in(const Layout& layout, const Layout& source) {
  const std::vector<TableFamily>& families = layout.families();
  std::vector<int> heirs;
  auto next = families.begin();
  for (const TableFamily& old : source.families()) {
    const auto heir = std::find_if(next, families.end(),
                                   [&](const TableFamily& each) { return can_hold(each, old); });
    heirs.push_back(heir == families.end() ? -1 : static_cast<int>(heir - families.begin()));
    if (heir != families.end()) next = heir + 1;
  }
  return heirs;
}

[[noreturn]] void refuse_growth(const Layout& source, const Layout& wanted, std::string_view why) {
  throw UserError(fmt::format("tables with the layout {} cannot grow into {}: {}", source.text(),
                              wanted.text(), why));
}

// `wanted`, with those of the source's families that nothing in it can hold.
Layout with_room_for(const Layout& source, const Layout& wanted) {
  if (source.output_text() != wanted.output_text())
    refuse_growth(source, wanted, "it must keep " + source.output_text());
  std::vector<TableFamily> families = wanted.families();
  const std::vector<int> heirs = heirs_in(wanted, source);
  for (std::size_t i = 0; i < heirs.size(); ++i) {
    if (heirs[i] >= 0) continue;
    const TableFamily& old = source.families()[i];
    if (std::ranges::count(wanted.families(), old.drawing, &TableFamily::drawing) == 0)
      refuse_growth(source, wanted, "it lacks " + old.name());
    families.push_back(old);
  }
  return families.size() == wanted.families().size() ? wanted : wanted.with_families(families);
}

// The entries of the source's table `from`, each in every bucket and phase of `to` that it covers.
EntryStore spread(const Tables& source, int from, const Layout& layout, int to) {
  const TableShape& old = source.layout.tables()[from];
  const TableShape& shape = layout.tables()[to];
  const FillBuckets& old_fill = source.layout.families()[old.family].fill;
  const FillBuckets& fill = layout.families()[shape.family].fill;
  // For each old bucket and phase, the first index of each new one within it.
  std::vector<std::vector<std::uint32_t>> firsts(old.entries / old.patterns);
  for (int bucket = 0; bucket < fill.count(); ++bucket) {
    const int old_bucket = old_fill.bucket_at(bucket == 0 ? 0 : fill.edges[bucket - 1] + 1);
    for (std::uint32_t phase = 0; phase < shape.phases; ++phase) {
      firsts[old_bucket * old.phases + phase % old.phases].push_back(
          (bucket * shape.phases + phase) * shape.patterns);
    }
  }
  std::vector<StoredEntry> entries;
  for (const StoredEntry& entry : stored_weights(source, from)) {
    const std::uint32_t bits = entry.bits ^ source.blank_bits(from, entry.index);
    for (const std::uint32_t first : firsts[entry.index / old.patterns]) {
      if (bits != 0) entries.push_back({first + entry.index % old.patterns, bits});
    }
  }
  return EntryStore::holding(entries, false);
}

}  // namespace

Tables grown_tables(const Tables& source, const Layout& wanted) {
  Tables result(with_room_for(source.layout, wanted));
  const Layout& layout = result.layout;
  const std::vector<int> heirs = heirs_in(layout, source.layout);
  if (std::ranges::count(heirs, -1) != 0)
    refuse_growth(source.layout, wanted, "two families of one shape would change places");
  result.starting_value = source.starting_value;
  const std::vector<std::uint32_t> old_blanks = source.blanks_by_class();
  std::vector<std::uint32_t> blanks(layout.tables().size() * kClassesPerTable, kAddedBlank);
  const auto inherit = [&](int table, const EntryStore& store) {
    result.inherited.resize(result.own.size(), EntryStore::holding({}, false));
    result.inherited[table] = store;
  };
  // Published tables are the largest, so buckets that they gain share them, and copy nothing.
  const bool may_share =
      source.layout.is_published() && std::ranges::none_of(source.own, &EntryStore::is_dense);

  for (int from = 0, to = 0; from < source.layout.table_count(); ++from, ++to) {
    const TableShape& old = source.layout.tables()[from];
    while (layout.tables()[to].family != heirs[old.family]) ++to;
    const TableShape& shape = layout.tables()[to];
    const bool gains_phases = shape.phases != old.phases;
    for (int i = 0; i < kClassesPerTable; ++i) {
      const int old_class = gains_phases ? i % (kMostClassDiscs + 1) : i;
      blanks[to * kClassesPerTable + i] = old_blanks[from * kClassesPerTable + old_class];
    }
    if (shape.entries == old.entries) {
      result.own[to] = source.own[from];
      if (!source.inherited.empty()) inherit(to, source.inherited[from]);
    } else if (may_share && old.entries == old.entries_per_bucket() && !gains_phases &&
               source.inherited.empty()) {
      inherit(to, source.own[from]);
    } else {
      result.own[to] = spread(source, from, layout, to);
    }
  }
  result.set_blanks(std::move(blanks));
  return result;
}

}  // namespace drop7
