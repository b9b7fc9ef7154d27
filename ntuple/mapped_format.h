#pragma once

// The .d7t format: a header, then the tables' slots as they lie in memory. See docs/formats.md.

#include <memory>

#include "base/files/sha256.h"
#include "ntuple/model.h"

namespace drop7 {

constexpr std::string_view kMappedMagic = "D7TABLES";

// The file ends with a digest of itself, which `sink` is already taking.
void write_mapped(Sha256& sink, const TableModel& model, bool with_accumulators);

// The tables point into `bytes`, which are aligned to 64 and live as long as `owner`.
TableFile read_mapped(Bytes bytes, const std::shared_ptr<const void>& owner,
                      const std::string& name, TableReading reading);

}  // namespace drop7
