#pragma once

// Trained tables in a larger layout.

#include "ntuple/tables.h"

namespace drop7 {

// Tables with every family of `wanted`, in which each board keeps its value bit for bit.
//
// A family that gains phases or finer buckets has its entries copied into them, and a new family
// starts at 0. Where a family's new form cannot hold its entries, as when the edges of its buckets
// move, the old form stays beside the new one, so the result's layout has more than `wanted`.
//
// Throws UserError if `wanted` has another output, or lacks one of the source's shapes.
Tables grown_tables(const Tables& source, const Layout& wanted);

}  // namespace drop7
