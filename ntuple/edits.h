#pragma once

// New values for the untouched entries. A result has no accumulators, and stores no more entries
// than its source.

#include "ntuple/tables.h"

namespace drop7 {

// An entry is untouched if it equals the starting value bit for bit. These move no other, and
// throw UserError for tables whose untouched entries no longer hold that value.

void require_unedited(const Tables& tables);

// Sets the untouched entries to `price`, in rises. The `zeroed` edit is a price of 0.
Tables with_untouched_priced(const Tables& source, float price);

// Sets them to the mean of the touched entries of their class, if it has any.
Tables with_class_means(const Tables& source);

}  // namespace drop7
