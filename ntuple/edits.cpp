#include "ntuple/edits.h"

#include <algorithm>

#include "drop7/error.h"
#include "ntuple/census.h"

namespace drop7 {
namespace {

// The entries of a layer, each with the bits that `bits_for` gives its index, but for any at 0.
template <class BitsFor>
SparseTable rewritten(const SparseTable& layer, const BitsFor& bits_for) {
  std::vector<StoredEntry> entries;
  layer.for_each([&](const StoredEntry& entry) {
    const std::uint32_t bits = bits_for(entry);
    if (bits != 0) entries.push_back({entry.index, bits});
  });
  return SparseTable::holding(entries, false);
}

// `prices` has the bits of a value for each class.
Tables with_prices(const Tables& source, const std::vector<std::uint32_t>& prices) {
  const std::uint32_t start = float_bits(source.starting_value);
  std::vector<std::uint32_t> blanks = source.blanks_by_class();
  // An edit changes a class or more in every table. A published file's blanks are guessed, and one
  // here and there may be wrong.
  if (std::ssize(blanks) - std::ranges::count(blanks, start) >= source.layout.table_count()) {
    throw UserError(
        "these tables were edited already, or began at another value, so their untouched entries "
        "cannot be told from the rest: edit the .d7t file that training wrote");
  }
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

Tables promoted(const Tables& source, const Layout& layout) {
  if (source.layout.has_fill() || !layout.has_fill() || layout.without_fill() != source.layout) {
    throw UserError("tables with the layout " + source.layout.text() + " cannot be promoted to " +
                    layout.text() + "; promotion only adds fill buckets to tables that have none");
  }
  Tables result(layout);
  result.starting_value = source.starting_value;
  result.blanks = source.blanks;
  result.inherited = source.own;
  return result;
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
