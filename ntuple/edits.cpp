#include "ntuple/edits.h"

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

}  // namespace drop7
