#pragma once

#include "checks/suite.h"
#include "ntuple/tables.h"

namespace drop7 {

// On made-up tables; and on the model of a spec.
Checks table_checks();
Checks table_model_checks(const PolicySpec& spec, Thoroughness thoroughness);

// The entries that play and training read for a position, counted from the layout's first.
std::vector<std::uint64_t> entries_read(const Tables& tables, const Position& position);

// They are those of plain_entries, for each sampled position and its mirror, on every vector
// target.
Check table_feature_check(const Layout& layout, decltype(&entries_read) read, std::size_t count);

// Tables that grow from `source` into `layout` keep every value, and then an update in one bucket
// leaves the others alone.
Check growth_check(const Layout& source, const Layout& layout,
                   Tables (*grow)(const Tables&, const Layout&));

// The fingerprint of the published training run, made on one thread in chunks of this many games.
std::uint64_t published_run_fingerprint(std::uint64_t chunk_games);

// That run gives the published fingerprint, however it is cut into chunks.
Check serial_training_check(const std::function<std::uint64_t(std::uint64_t chunk_games)>& train);

}  // namespace drop7
