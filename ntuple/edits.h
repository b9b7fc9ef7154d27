// New tables made from trained ones: with other values for the untouched entries, or in a larger
// layout. An edit has no accumulators, and stores no more entries than its source.
#pragma once

#include "ntuple/tables.h"

namespace drop7 {

// An entry is untouched if it equals the starting value bit for bit. These move no other, and
// throw UserError for tables whose untouched entries no longer hold that value.

void require_unedited(const Tables& tables);

// Sets the untouched entries to `price`, in rises. The `zeroed` edit is a price of 0.
Tables with_untouched_priced(const Tables& source, float price);

// Sets them to the mean of the touched entries of their class, if it has any.
Tables with_class_means(const Tables& source);

// Tables with every family of `wanted`, in which each board keeps its value bit for bit.
//
// A family that gains phases or finer buckets has its entries copied into them, and a new family
// starts at 0. Where a family's new form cannot hold its entries, as when the edges of its buckets
// move, the old form stays beside the new one, so the result's layout has more than `wanted`.
//
// Throws UserError if `wanted` has another output, or lacks one of the source's shapes.
Tables grown_tables(const Tables& source, const Layout& wanted);

}  // namespace drop7
