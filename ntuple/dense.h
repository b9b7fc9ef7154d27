#pragma once

// Tables of a published layout as the published format sees them: every entry in order, a block at
// a time.

#include <functional>
#include <span>

#include "ntuple/tables.h"

namespace drop7 {

// Entries in a block. It divides every number of patterns, so the last four digits run through a
// block and the others stay the same.
constexpr std::uint32_t kDenseBlock = 10'000;

// The number of occupied cells among those four digits.
std::span<const std::uint8_t, kDenseBlock> discs_in_block();

// The blanks of a block's entries, remembered from block to block.
class BlankBlocks {
 public:
  // `first` is the block's first index in the table. Valid until the next call.
  std::span<const std::uint32_t> of(const Tables& tables, int table, std::uint32_t first);

 private:
  struct Block {
    std::array<std::uint32_t, 5> by_discs{};
    std::vector<std::uint32_t> bits = std::vector<std::uint32_t>(kDenseBlock);
  };
  std::array<Block, 5> blocks_;  // by the occupied cells among the other digits
};

enum class DenseArray { kWeights, kErrors, kAbsolutes };

// Visits the bits of every entry. Holds one table's stored entries at a time.
void for_each_dense_block(const Tables& tables, DenseArray array,
                          const std::function<void(std::span<const std::uint32_t>)>& visit);

constexpr std::uint64_t kFingerprintStart = 0xcbf29ce484222325;

constexpr std::uint64_t add_to_fingerprint(std::uint64_t fingerprint,
                                           std::span<const std::uint32_t> weights) {
  for (const std::uint32_t bits : weights) fingerprint = (fingerprint ^ bits) * 0x100000001b3;
  return fingerprint;
}

// For a published layout it is the published one, of every weight, and takes about a second for
// 10^9 entries. For any other it is of the weights that differ from their blanks, and of those
// blanks.
std::uint64_t fingerprint(const Tables& tables);

}  // namespace drop7
