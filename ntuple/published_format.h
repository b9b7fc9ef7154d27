#pragma once

// The published format, D7NTUP01: every entry in order. Both ways stream, so the memory needed
// follows the entries that were touched, not the size of the file.

#include "base/files/stream.h"
#include "ntuple/model.h"

namespace drop7 {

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
