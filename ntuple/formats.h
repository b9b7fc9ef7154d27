// The two formats of a file of tables. See docs/formats.md.
#pragma once

#include <memory>

#include "base/files/sha256.h"
#include "base/files/stream.h"
#include "ntuple/model.h"

namespace drop7 {

// The .d7t format: a header, then the tables' slots as they lie in memory.
constexpr std::string_view kMappedMagic = "D7TABLES";

// The file ends with a digest of itself, which `sink` is already taking.
void write_mapped(Sha256& sink, const TableModel& model, bool with_accumulators);

// The tables point into `bytes`, which are aligned to 64 and live as long as `owner`.
TableFile read_mapped(Bytes bytes, const std::shared_ptr<const void>& owner,
                      const std::string& name, TableReading reading);

// The published format, D7NTUP01: every entry in order. Both ways stream, so the memory needed
// follows the entries that were touched, not the size of the file.
constexpr std::string_view kPublishedFamily = "D7NTUP";
constexpr std::string_view kPublishedMagic = "D7NTUP01";

void write_published(ByteSink& sink, const Tables& tables, bool with_accumulators);

// Reads to the end of the source. The file does not say what its untouched entries hold, so that is
// taken from the weights, and files that were edited stay sparse. Throws UserError.
TableModel read_published(ByteSource& source, bool keep_accumulators);

struct PublishedDigests {
  std::uint64_t fingerprint;
  std::string sha256;  // of the published file of the weights, without accumulators
};
PublishedDigests published_digests(const Tables& tables);

}  // namespace drop7
