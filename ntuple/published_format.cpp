#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/files/sha256.h"
#include "base/runtime/machine.h"
#include "base/text/text.h"
#include "drop7/error.h"
#include "ntuple/dense.h"
#include "ntuple/formats.h"

namespace drop7 {
namespace {

void write_header(ByteSink& sink, const Layout& layout, bool with_accumulators) {
  sink.write_text(kPublishedMagic);
  sink.write_string(layout.text());
  sink.write(layout.entries());
  sink.write(static_cast<std::uint8_t>(with_accumulators));
}

// Guesses what a class's untouched entries hold, from a sample of its weights: the starting value
// if that is among them, or else the one that most of them have (Boyer and Moore's vote).
class BlankVote {
 public:
  void add(std::uint32_t bits, std::uint32_t start) {
    if (settled_) return;
    settled_ = bits == start;
    if (lead_ == 0 || settled_) leader_ = bits;
    lead_ += bits == leader_ ? 1 : -1;
  }
  std::uint32_t winner_or(std::uint32_t usual) const {
    return settled_ || lead_ > 2 ? leader_ : usual;
  }

 private:
  std::uint32_t leader_ = 0;
  int lead_ = 0;
  bool settled_ = false;
};

class PublishedReader {
 public:
  PublishedReader(ByteSource& source, Layout layout)
      : source_(source), tables_(std::move(layout)), usual_blank_(tables_.blanks.front()) {
    tables_.blanks = tables_.blanks_by_class();
  }

  TableModel read(bool has_accumulators, bool keep_accumulators) {
    TableHistory history;
    for (int table = 0; table < tables_.layout.table_count(); ++table) {
      const std::vector<StoredEntry> entries = read_weights(table);
      history.touched += entries.size();
      tables_.own[table] = EntryStore::holding(entries, false);
    }
    tables_.set_blanks(tables_.blanks_by_class());
    if (has_accumulators) {
      read_accumulators(&Accumulators::error, keep_accumulators);
      history.touched = read_accumulators(&Accumulators::absolute, keep_accumulators);
    }
    source_.require_end();
    return {std::move(tables_), history};
  }

 private:
  void read_words(std::size_t count) {
    words_.resize(count);
    source_.read_exactly(std::as_writable_bytes(std::span(words_)));
  }

  void require_finite(std::uint32_t bits) const {
    if (!std::isfinite(float_from_bits(bits))) {
      throw UserError(source_.name() + " is damaged: it holds a number that is not finite");
    }
  }

  // From the weights in `words_`. A wrong guess costs only memory.
  void choose_blanks(int table, int phase) {
    constexpr std::uint32_t kStride = 97;
    std::array<BlankVote, kMostClassDiscs + 1> votes;
    for (std::uint32_t pattern = 0; pattern < words_.size();
         pattern += pattern < kDenseBlock ? 1 : kStride) {
      votes[discs_in_block()[pattern % kDenseBlock] + discs_in_block()[pattern / kDenseBlock]].add(
          words_[pattern], float_bits(tables_.starting_value));
    }
    for (int discs = kMostClassDiscs; discs >= 0; --discs) {
      usual_blank_ = votes[discs].winner_or(usual_blank_);
      require_finite(usual_blank_);
      tables_.blanks[entry_class(table, phase, discs)] = usual_blank_;
    }
    // Classes that cannot occur follow one that can, so that one blank may serve for all.
    const auto classes = tables_.blanks.begin() + entry_class(table, phase, 0);
    const int cells = static_cast<int>(tables_.layout.tables()[table].tuple.size());
    std::fill(classes + cells + 1, tables_.blanks.begin() + entry_class(table + 1, 0, 0),
              classes[cells]);
  }

  void keep_differing(int table, std::uint32_t first, std::vector<StoredEntry>& entries) {
    constexpr std::uint32_t kRun = 20;
    for (std::uint32_t block = 0; block < words_.size(); block += kDenseBlock) {
      const std::uint32_t* blanks = blank_blocks_.of(tables_, table, first + block).data();
      const std::uint32_t* words = words_.data() + block;
      for (std::uint32_t run = 0; run < kDenseBlock; run += kRun) {
        std::uint32_t differing = 0;
        for (std::size_t i = 0; i < kRun; ++i) differing |= words[run + i] ^ blanks[run + i];
        for (std::uint32_t i = run; differing != 0 && i < run + kRun; ++i) {
          if (words[i] == blanks[i]) continue;
          require_finite(words[i]);
          entries.push_back({first + block + i, words[i] ^ blanks[i]});
        }
      }
    }
  }

  std::vector<StoredEntry> read_weights(int table) {
    // Enough of an eight-cell table's patterns to meet every class.
    constexpr std::uint32_t kLargestSample = 12'000'000;
    const TableShape& shape = tables_.layout.tables()[table];
    std::vector<StoredEntry> entries;
    for (std::uint32_t first = 0; first < shape.entries; first += words_.size()) {
      const bool opens_phase = first % shape.patterns == 0 && first < shape.entries_per_bucket();
      read_words(opens_phase ? std::min(shape.patterns, kLargestSample) : 10 * kDenseBlock);
      if (opens_phase) choose_blanks(table, shape.phase_of(first));
      const std::size_t had = entries.capacity();
      keep_differing(table, first, entries);
      if (entries.capacity() != had) require_room(entries.capacity());
    }
    return entries;
  }

  // For a list of this many entries, and the table that is made from it.
  void require_room(std::size_t entries) const {
    if (resident_memory() + 3 * entries * sizeof(StoredEntry) > memory_limit_) {
      throw UserError(fmt::format("the tables in {} need more than the {} of memory there is",
                                  source_.name(), byte_count_text(memory_limit_)));
    }
  }

  // Returns how many are not 0.
  std::uint64_t read_accumulators(float Accumulators::*which, bool keep) {
    std::uint64_t count = 0;
    for (int table = 0; table < tables_.layout.table_count(); ++table) {
      EntryStore& own = tables_.own[table];
      if (keep) own = own.trainable_copy(true);
      for (std::uint32_t first = 0; first < tables_.layout.tables()[table].entries;
           first += kDenseBlock) {
        read_words(kDenseBlock);
        count += kDenseBlock - std::ranges::count(words_, 0U);
        for (std::uint32_t i = 0; keep && i < kDenseBlock; ++i) {
          if (words_[i] == 0) continue;
          require_finite(words_[i]);
          own.claim_alone(first + i + 1).accumulators->*which = float_from_bits(words_[i]);
        }
      }
    }
    return count;
  }

  ByteSource& source_;
  Tables tables_;
  std::uint32_t usual_blank_;
  std::uint64_t memory_limit_ = memory_limit();
  std::vector<std::uint32_t> words_;
  BlankBlocks blank_blocks_;
};

}  // namespace

void write_published(ByteSink& sink, const Tables& tables, bool with_accumulators) {
  const auto write = [&](std::span<const std::uint32_t> block) {
    sink.write_bytes(std::as_bytes(block));
  };
  if (!tables.layout.is_published()) {
    throw UserError(fmt::format("{} holds only the published layouts, and not {}: write a .d7t",
                                kPublishedMagic, tables.layout.text()));
  }
  write_header(sink, tables.layout, with_accumulators);
  for_each_dense_block(tables, DenseArray::kWeights, write);
  if (!with_accumulators) return;
  for_each_dense_block(tables, DenseArray::kErrors, write);
  for_each_dense_block(tables, DenseArray::kAbsolutes, write);
}

TableModel read_published(ByteSource& source, bool keep_accumulators) {
  std::string magic(kPublishedMagic.size(), '\0');
  source.read_exactly(std::as_writable_bytes(std::span(magic)));
  if (magic != kPublishedMagic) {
    throw UserError(fmt::format("{} has the format {}, and this drop7 reads only version {}",
                                source.name(), in_quotes(magic), kPublishedMagic));
  }
  Layout layout = read_layout(source);
  if (!layout.is_published())
    throw UserError(source.name() + " is damaged: its layout is not a published one");
  const auto entries = source.read<std::uint64_t>();
  if (entries != layout.entries()) {
    throw UserError(fmt::format("{} is damaged: it claims {} entries, but its layout has {}",
                                source.name(), entries, layout.entries()));
  }
  const auto has_accumulators = source.read<std::uint8_t>();
  if (has_accumulators > 1)
    throw UserError(source.name() + " is damaged: its accumulator flag is neither 0 nor 1");
  return PublishedReader(source, std::move(layout)).read(has_accumulators == 1, keep_accumulators);
}

PublishedDigests published_digests(const Tables& tables) {
  std::uint64_t print = kFingerprintStart;
  Sha256 sha256;
  write_header(sha256, tables.layout, false);
  for_each_dense_block(tables, DenseArray::kWeights, [&](std::span<const std::uint32_t> block) {
    print = add_to_fingerprint(print, block);
    sha256.write_bytes(std::as_bytes(block));
  });
  return {print, sha256.hex()};
}

}  // namespace drop7
