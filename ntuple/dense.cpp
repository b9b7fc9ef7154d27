#include "ntuple/dense.h"

#include <algorithm>

namespace drop7 {
namespace {

std::uint32_t bits_in(DenseArray array, const StoredEntry& entry) {
  if (array == DenseArray::kWeights) return entry.bits;
  return float_bits(array == DenseArray::kErrors ? entry.accumulators.error
                                                 : entry.accumulators.absolute);
}

}  // namespace

std::span<const std::uint8_t, kDenseBlock> discs_in_block() {
  static constexpr auto kDiscsInBlock = [] {
    std::array<std::uint8_t, kDenseBlock> discs{};
    for (std::uint32_t i = 0; i < kDenseBlock; ++i) discs[i] = discs_in_pattern(i);
    return discs;
  }();
  return kDiscsInBlock;
}

std::span<const std::uint32_t> BlankBlocks::of(const Tables& tables, int table,
                                               std::uint32_t first) {
  const int first_class = tables.class_of(table, first);
  Block& block = blocks_[discs_in_pattern(first % tables.layout.tables()[table].patterns)];
  std::array<std::uint32_t, 5> by_discs{};
  for (int discs = 0; discs < std::ssize(by_discs); ++discs) {
    by_discs[discs] = tables.blanks[tables.blanks.size() == 1 ? 0 : first_class + discs];
  }
  if (by_discs != block.by_discs) {
    block.by_discs = by_discs;
    std::ranges::transform(discs_in_block(), block.bits.begin(),
                           [&](int discs) { return by_discs[discs]; });
  }
  return block.bits;
}

void for_each_dense_block(const Tables& tables, DenseArray array,
                          const std::function<void(std::span<const std::uint32_t>)>& visit) {
  BlankBlocks blanks;
  const std::vector<std::uint32_t> zeros(kDenseBlock);
  std::vector<std::uint32_t> block(kDenseBlock);
  for (int table = 0; table < tables.layout.table_count(); ++table) {
    const std::vector<StoredEntry> entries = stored_weights(tables, table);
    auto entry = entries.begin();
    for (std::uint32_t first = 0; first < tables.layout.tables()[table].entries;
         first += kDenseBlock) {
      std::ranges::copy(
          array == DenseArray::kWeights ? blanks.of(tables, table, first) : std::span(zeros),
          block.begin());
      for (; entry != entries.end() && entry->index < first + kDenseBlock; ++entry) {
        block[entry->index - first] = bits_in(array, *entry);
      }
      visit(block);
    }
  }
}

std::uint64_t fingerprint(const Tables& tables) {
  std::uint64_t print = kFingerprintStart;
  if (!tables.layout.is_published()) {
    for (int table = 0; table < tables.layout.table_count(); ++table) {
      for (const StoredEntry& entry : stored_weights(tables, table)) {
        if (entry.bits != tables.blank_bits(table, entry.index))
          print = add_to_fingerprint(print, std::array{entry.index, entry.bits});
      }
    }
    return add_to_fingerprint(print, tables.blanks);
  }
  for_each_dense_block(tables, DenseArray::kWeights, [&](std::span<const std::uint32_t> block) {
    print = add_to_fingerprint(print, block);
  });
  return print;
}

}  // namespace drop7
