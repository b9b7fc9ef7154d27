#pragma once

// New tables from old. None has accumulators, and none stores more entries than its source.

#include "ntuple/tables.h"

namespace drop7 {

// Every board keeps its value bit for bit, and the five buckets share the source's memory. Throws
// UserError unless `layout` is the source's own, which has no fill buckets, with fill buckets
// added.
Tables promoted(const Tables& source, const Layout& layout);

// An entry is untouched if it equals the starting value bit for bit. These move no other, and
// throw UserError for tables whose untouched entries no longer hold that value.

// Sets the untouched entries to `price`, in rises. The `zeroed` edit is a price of 0.
Tables with_untouched_priced(const Tables& source, float price);

// Sets them to the mean of the touched entries of their class, if it has any.
Tables with_class_means(const Tables& source);

}  // namespace drop7
