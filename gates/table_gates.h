#pragma once

#include "gates/suite.h"
#include "ntuple/tables.h"

namespace drop7 {

// On made-up tables; and on the model of a spec.
Gates table_gates();
Gates table_model_gates(const PolicySpec& spec, Thoroughness thoroughness);

// The entries that play and training read for a position, counted from the layout's first.
std::vector<std::uint64_t> entries_read(const Tables& tables, const Position& position);

// They are those of plain_entries, for each sampled position and its mirror, on every vector
// target.
Gate table_feature_gate(const Layout& layout, decltype(&entries_read) read, std::size_t count);

// Tables that grow from `source` into `layout` keep every value, and then an update in one bucket
// leaves the others alone.
Gate growth_gate(const Layout& source, const Layout& layout,
                 Tables (*grow)(const Tables&, const Layout&));

// The fingerprint of the published training run, made on one thread in chunks of this many games.
std::uint64_t published_run_fingerprint(std::uint64_t chunk_games);

// That run gives the published fingerprint, however it is cut into chunks.
Gate serial_training_gate(const std::function<std::uint64_t(std::uint64_t chunk_games)>& train);

}  // namespace drop7
