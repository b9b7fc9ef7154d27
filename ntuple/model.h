#pragma once

// Tables with their history, and the two kinds of file that hold them. Each failure is a UserError.

#include <string>
#include <vector>

#include "base/files/path.h"
#include "drop7/seeds.h"
#include "ntuple/tables.h"

namespace drop7 {

// Passed on by warm starts, edits and promotion. The published format cannot hold it.
struct TableHistory {
  // Keeps the ranges sorted and apart.
  void add_seeds(const SeedRange& seeds);

  std::vector<SeedRange> seeds_read;
  std::uint64_t moves = 0;  // trained, in all runs
  // The entries with A > 0 in the run that made the tables; if that is not known, those that differ
  // from the value of an untouched entry.
  std::uint64_t touched = 0;
};

struct TableModel {
  Tables tables;
  TableHistory history{};
  // In a checkpoint only: the learner's and the run loop's.
  std::string learner_state{};
  std::string run_state{};
};

enum class TableFormat {
  kMapped,     // .d7t
  kPublished,  // D7NTUP01
  kPublishedZstd,
};

std::string_view to_text(TableFormat format);

enum class TableReading {
  // For a file that is known to be whole: a .d7t is mapped, only its header and size are checked,
  // and
  // it gets no SHA-256.
  kUnverified,
  kVerified,          // and copied, so that the tables stay those that were hashed
  kWithAccumulators,  // verified, and mapped, for a caller that copies them
};

struct TableFile {
  TableModel model;
  TableFormat format;
  std::string sha256;  // of the file, after any decompression
};

// Whether the first bytes are those of either format.
bool is_table_file(const fs::path& path);

// Tells the format by content.
TableFile read_tables(const fs::path& path, TableReading reading = TableReading::kVerified);

// Atomic. Returns the SHA-256 that read_tables would give.
std::string write_tables(const fs::path& path, const TableModel& model, TableFormat format,
                         bool with_accumulators);

}  // namespace drop7
